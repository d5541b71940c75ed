// A reporter for node:test. Node's JUnit reporter names no files.
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';

const line = (event) => JSON.stringify(event) + '\n';
const narrowed = process.execArgv.some((arg) => /^--test-(name-pattern|skip-pattern|only)/.test(arg));

// Node reports a file as a test of its own when the file reported none, or failed outside them.
function wholeFile(file, passed, message) {
  if (!passed) return line({ file, message });
  const source = readFileSync(file, 'utf8');
  if (source.includes('node:test') && /^(await )?(test|it|describe|suite)\(/m.test(source)) {
    return narrowed ? '' : line({ file, message: 'The process ended before its tests did.' });
  }
  return source.includes('assert') ? line({ file, titles: [basename(file)], status: 'passed' }) : '';
}

export default async function* (events) {
  const titles = [];
  const errors = new Map();
  const running = new Map();
  for await (const { type, data } of events) {
    const isFile = data?.nesting === 0 && data.file && resolve(data.name ?? '') === data.file;
    const key = `${data?.file}:${data?.line}:${data?.column}:${data?.name}`;
    if (type === 'test:stderr') errors.set(data.file, ((errors.get(data.file) ?? '') + data.message).slice(-8000));
    if (type === 'test:enqueue' && !isFile) running.set(key, data);
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    if (type !== 'test:pass' && type !== 'test:fail') continue;

    running.delete(key);
    const failure = data.details?.error;
    const cause = failure?.cause ?? failure;
    const message = cause && String(cause.stack ?? cause);
    if (isFile) {
      yield wholeFile(data.file, type === 'test:pass', errors.get(data.file) ?? errors.get(data.name) ?? message);
    } else if (data.details?.type !== 'suite') {
      const status = data.skip || data.todo ? 'skipped' : type === 'test:pass' ? 'passed' : 'failed';
      const assertion = cause?.code === 'ERR_ASSERTION';
      yield line({ file: data.file, titles: titles.slice(0, data.nesting + 1), line: data.line, status, message, assertion });
    } else if (failure && failure.failureType !== 'subtestsFailed') {
      yield line({ file: data.file, message });
    }
  }
  for (const test of narrowed ? [] : running.values()) {
    yield line({ file: test.file, titles: [test.name], line: test.line, status: 'unfinished' });
  }
  yield line({ end: true });
}
