// Wraps the project's Karma config, or Angular's default, with a reporter and a headless browser.
const { appendFileSync, existsSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { delimiter, dirname, join, resolve } = require('node:path');

const own = __CONFIG__;
const results = __RESULTS__;
const webpack = __WEBPACK__;
const load = createRequire(join(process.cwd(), 'package.json'));
const write = (event) => appendFileSync(results, JSON.stringify(event) + '\n');

function Reporter() {
  writeFileSync(results, '');
  this.onSpecComplete = (_, spec) => {
    const status = spec.skipped ? 'skipped' : spec.success ? 'passed' : 'failed';
    write({ titles: [...spec.suite, spec.description], status, message: spec.log.map(this.format).join('\n') });
  };
  this.onBrowserError = (_, error) => write({ message: this.format(error.message ?? error) });
  this.onRunComplete = (_, run) => run.disconnected || write({ end: true });
}

function reporter(formatError) {
  return Object.assign(new Reporter(), { format: (text) => formatError(text) });
}

function installed(name) {
  try {
    return [load(name)];
  } catch {
    return [];
  }
}

module.exports = async (config) => {
  if (own) {
    const module = require(own);
    await (module.default ?? module)(config);
    config.basePath = resolve(dirname(own), config.basePath ?? '');
  } else {
    const plugins = ['karma-jasmine', 'karma-chrome-launcher', 'karma-coverage'];
    const frameworks = ['jasmine'];
    if (webpack) {
      plugins.push('@angular-devkit/build-angular/plugins/karma');
      frameworks.push('@angular-devkit/build-angular');
    }
    config.set({ basePath: process.cwd(), frameworks, plugins: plugins.flatMap(installed), browsers: ['Chrome'] });
  }

  // The launcher looks for Google's build alone.
  const chrome = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser']
    .flatMap((name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name)))
    .find(existsSync);
  if (chrome) process.env.CHROME_BIN ??= chrome;
  // Chrome's sandbox cannot start as root, nor without the privileges that isolation takes away.
  const flags = ['--disable-background-networking', '--disable-component-update', ...(__NO_SANDBOX__ ? ['--no-sandbox'] : [])];
  config.customLaunchers = { ...config.customLaunchers, AgentVerify: { base: 'ChromeHeadless', flags } };
  config.browsers = config.browsers.map((name) => (/^Chrome(Headless)?$/.test(name) ? 'AgentVerify' : name));

  config.plugins.push({ 'reporter:agent-verify': ['factory', reporter] });
  config.reporters = ['dots', 'agent-verify'];
  config.restartOnFileChange = false;
  config.coverageReporter = { ...config.coverageReporter, dir: __COVERAGE__, subdir: '.', reporters: [{ type: 'json' }] };
};
