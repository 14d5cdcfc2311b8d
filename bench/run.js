// npm run bench -- [names]: runs bench/*.js, prints a table for each, and writes them all to bench/results/latest.json.
import { fork } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const folder = import.meta.dirname;
const all = fs
    .readdirSync(folder)
    .flatMap((file) => (file.endsWith(".js") && file !== "run.js" ? file.slice(0, -3) : []));
const wanted = process.argv.slice(2);
const unknown = wanted.filter((name) => !all.includes(name));
if (unknown.length) {
    console.error(`There is no benchmark ${unknown.join(", ")}. Choose from: ${all.join(", ")}.`);
    process.exit(1);
}

/** Each has a process of its own, or its figures of memory would include what those before it had taken. */
const runAsync = (name) =>
    new Promise((resolve, reject) => {
        let rows;
        fork(path.join(folder, "support/runOne.js"), [name])
            .on("message", (message) => (rows = message))
            .on("close", () => (rows ? resolve(rows) : reject(new Error(`The benchmark ${name} has failed.`))));
    });

const show = (value) =>
    typeof value === "number" ? Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 6 }) : value;
const report = {
    machine: `${os.availableParallelism()} × ${os.cpus()[0].model}`,
    node: process.version,
    benchmarks: {},
};
for (const name of wanted.length ? wanted : all) {
    console.log(`\n${name}`);
    try {
        const rows = (report.benchmarks[name] = await runAsync(name));
        const width = Math.max(...rows.map((row) => row.name.length));
        for (const { name, value, unit = "", target } of rows) {
            const figure = `${show(value)} ${unit}`.padStart(20);
            console.log(`  ${name.padEnd(width)} ${figure}${target === undefined ? "" : `   target ${target}`}`);
        }
    } catch (error) {
        console.error(error);
        process.exitCode = 1;
    }
}
fs.mkdirSync(path.join(folder, "results"), { recursive: true });
fs.writeFileSync(path.join(folder, "results/latest.json"), JSON.stringify(report, null, 2));
