// Runs the benchmark that it is given the name of, and sends its rows to run.js.
const { default: measureAsync } = await import(`../${process.argv[2]}.js`);
process.send(await measureAsync(), () => process.exit());
