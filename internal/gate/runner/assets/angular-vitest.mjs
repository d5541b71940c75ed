// No flag of "ng test" sets these, and it takes only one runner config: so this one wraps the project's.
__IMPORT__

export default async (env) => {
  const config = await (typeof own === 'function' ? own(env) : own);
  const coverage = { ...config.test?.coverage, reportsDirectory: __COVERAGE__ };
  return { ...config, test: { ...config.test, includeTaskLocation: true, coverage } };
};
