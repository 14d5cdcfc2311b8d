import fs from "node:fs";
import path from "node:path";
import type { ICogFiles } from "./cog/writeCog.js";

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Refuses an output that is one of the files, under whatever name, link or spelling. */
export function checkNotInput(output: string, files: string[]): void {
    const identityOf = (file: string): string => {
        const stats = fs.existsSync(file) ? fs.statSync(file, { bigint: true }) : null;
        // Some network drives number no files.
        return stats?.ino ? `${stats.dev} ${stats.ino}` : stats ? fs.realpathSync.native(file) : path.resolve(file);
    };
    const own = identityOf(output);
    if (files.some((file) => identityOf(file) === own)) {
        throw new Error("It is also an input. Write to another file, outside any folder that is baked.");
    }
}

export function checkOutput(output: string, force: boolean | undefined): void {
    const existing = fs.statSync(output, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) {
        throw new Error("It is not a regular file. Give -o the name of a file to write.");
    }
    if (existing && !force) {
        throw new Error("It exists already. Pass --force to overwrite it.");
    }
}

/** Lets `write` fill a file beside the output, which takes the output's name only when it is whole. */
export async function writeWholeAsync<T>(
    output: string,
    force: boolean | undefined,
    write: (files: ICogFiles) => Promise<T>,
): Promise<T> {
    const partial = `${output}.${process.pid}.partial`;
    const scratchName = `${output}.${process.pid}.scratch`;
    const descriptors = [fs.openSync(scratchName, "wx+")];
    // A file with no name is freed however the process ends.
    fs.unlinkSync(scratchName);
    const closeAll = (): void => descriptors.splice(0).forEach((descriptor) => fs.closeSync(descriptor));
    const cleanUp = (): void => {
        signals.forEach((signal) => process.off(signal, onSignal));
        closeAll();
        fs.rmSync(partial, { force: true });
    };
    const onSignal = (signal: NodeJS.Signals): void => {
        cleanUp();
        process.kill(process.pid, signal);
    };
    const openOutput = (): number => {
        signals.forEach((signal) => process.on(signal, onSignal));
        return (descriptors[1] = fs.openSync(partial, "wx"));
    };
    try {
        const result = await write({ scratch: descriptors[0], openOutput });
        fs.fsyncSync(descriptors[1]);
        closeAll();
        checkOutput(output, force);
        fs.renameSync(partial, output);
        return result;
    } finally {
        cleanUp();
    }
}
