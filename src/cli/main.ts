#!/usr/bin/env node
import { createRequire } from "node:module";
import { parseBake, parseInfo, usage } from "./arguments.js";
import { bakeAsync } from "./bake.js";
import { tuneReaders } from "./files.js";
import { infoAsync } from "./info.js";

/** Checks the arguments, and gives what carries them out. */
function commandOf([name, ...args]: string[]): () => Promise<string> {
    if (name === "help" || [name, ...args].some((word) => word === "--help" || word === "-h")) {
        return async () => usage;
    }
    switch (name) {
        case "-v":
        case "--version":
            return async () => createRequire(import.meta.url)("../../package.json").version;
        case "info":
            return infoAsync.bind(null, ...parseInfo(args));
        case "bake":
            return bakeAsync.bind(null, ...parseBake(args));
        default:
            throw new Error(`${name ? `There is no command "${name}". ` : ""}The commands are info and bake.`);
    }
}

let command;
try {
    command = commandOf(process.argv.slice(2));
    tuneReaders();
    const report = await command();
    if (report) {
        console.log(report);
    }
} catch (error) {
    // The first sentence of parseArgs's message is the one that helps.
    const { message } = error as Error;
    console.error(command ? message : `${message.replace(/ To specify.*/s, "")}\nSee babylon-clipmaps --help.`);
    process.exitCode = command ? 1 : 2;
}
