package sample

// TypeScript is tested with Vitest.
var TypeScript = &Language{
	Name: "TypeScript",
	Project: map[string]string{
		".gitignore":       "node_modules/\ndist/\ncoverage/\n",
		"package.json":     `{"name": "shop", "type": "module", "scripts": {"test": "vitest run"}, "devDependencies": {"vitest": "4.0.0"}}` + "\n",
		"tsconfig.json":    `{"compilerOptions": {"strict": true, "module": "nodenext"}, "include": ["src"]}` + "\n",
		"vitest.config.ts": "import { defineConfig } from 'vitest/config';\n\nexport default defineConfig({ test: { include: ['src/**/*.test.ts'] } });\n",
	},
	sourcePath: "src/$area/$name.ts",
	source: `export interface Line {
  sku: string;
  price: number;
  quantity: number;
}

export class $Name {
  readonly lines: Line[] = [];

  constructor(private readonly notify: (event: string) => void = () => {}) {}

  add(line: Line): this {
    if (line.quantity <= 0) throw new RangeError('$name needs a positive quantity');
    this.lines.push(line);
    this.notify('added ' + line.sku);
    return this;
  }

  total(): number {
    return this.lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
  }

  async save(): Promise<{ id: number; total: number }> {
    return { id: $m, total: this.total() };
  }
}
`,
	testPath: "src/$area/$name$moved.test.ts",
	testFile: `import { beforeEach, describe, expect, it, vi } from 'vitest';
import { $Name, type Line } from './$name';

function line(price: number, overrides: Partial<Line> = {}): Line {
  return { sku: '$noun-' + price, price, quantity: 2, ...overrides };
}

describe('$Name', () => {
  let $noun: $Name;

  beforeEach(() => {
    $noun = new $Name();
  });
$tests
  it.each([
$rows  ])('doubles %s', (_title, price, total) => {
    expect($noun.add(line(price)).total()).toBe(total);
  });
});
`,
	tests: []string{`
  it$skip('$verb the lines of $noun $i when each is added once', () => {
    const first = line($price);
    const second = line(0, { sku: 'gift-$i', quantity: 1 });
    $noun.add(first).add(second);

    expect($noun.total()).toBe($total);
    expect($noun.lines).toEqual([{ sku: '$noun-$price', price: $price, quantity: 2 }, second]);
$extra  });
`, `
  it('$verb and saves $noun $i, and tells its listener', async () => {
    const notify = vi.fn();
    const watched = new $Name(notify).add(line($price));

    await expect(watched.save()).resolves.toMatchObject({ id: $m, total: $total });
    expect(notify).toHaveBeenCalledTimes(1);
    expect(notify).toHaveBeenCalledWith('added $noun-$price');
$extra  });
`, `
  it('$verb nothing in $noun $i when the quantity is not positive', () => {
    // A refused line must leave no trace behind.
    for (const quantity of [0, -1, -$price]) {
      expect(() => $noun.add(line($price, { quantity }))).toThrow(/positive quantity/);
    }
    expect($noun.lines).toHaveLength(0);
    expect($noun.total()).not.toBeGreaterThan(0);
$extra  });
`},
	row:   "    ['case %d', %d, %d],\n",
	skip:  ".skip",
	extra: "    expect(Number.isInteger($noun.total())).toBe(true);\n",
}
