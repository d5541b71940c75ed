// A Mocha reporter. Mocha's JSON reporter prints nothing while it runs, and joins the titles of suites.
const { appendFileSync, writeFileSync } = require('node:fs');

const results = __RESULTS__;
const write = (event) => appendFileSync(results, JSON.stringify(event) + '\n');

module.exports = function (runner) {
  writeFileSync(results, '');
  const report = (status, mark) => (test, error) => {
    const titles = test.titlePath();
    const file = test.file || test.parent?.file;
    const stack = String(error?.stack || '');
    const message = error && (stack.includes(error.message) ? stack : `${error.message}\n${stack}`);
    process.stdout.write(`${mark} ${titles.join(' ')}\n${error ? message + '\n' : ''}`);
    if (test.type === 'hook') write({ file, message: `${titles.join(' ')}: ${message}` });
    else write({ file, titles, status, message, assertion: /^Assert/.test(error?.name) });
  };
  runner.on('pass', report('passed', '✔'));
  runner.on('fail', report('failed', '✖'));
  runner.on('pending', report('skipped', '-'));
  runner.once('end', () => write({ end: true }));
};
