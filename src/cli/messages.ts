import { toError } from "../core/checks.js";
import { useBake } from "../sources/formats/limits.js";

const systemErrors: Record<string, string | undefined> = {
    ENOENT: "There is no such file or folder.",
    ENOTDIR: "There is no such file or folder.",
    EACCES: "Permission is denied.",
    ENOSPC: "The disk is full.",
    ERR_STRING_TOO_LONG: "It is over 512 MiB of text. Convert it to a GeoTIFF with gdal_translate.",
};

/** The library's messages name its options, which are flags here. */
const flagsForOptions: [RegExp | string, string][] = [
    [/Set width and height/, "Set --width and --height"],
    [/set width, height/, "set --width, --height"],
    [/^(width|height) must/, "--$1 must"],
    [/\bsampleType\b/g, "--sample-type"],
    [/\b(min|max)Height\b/g, "--$1-height"],
    ["Set bigEndian to true, or to false.", "Pass --big-endian, or --little-endian."],
    [/(Set |Leave |^)encoding\b/, "$1--encoding"],
    [/(Set |^)channel\b/, "$1--channel"],
    ["choose a channel", "choose a --channel"],
    ["set sideFiles to false", "pass --no-side-files"],
    [useBake, "Split it into tiles, or save it as RAW or as a tiled GeoTIFF."],
];

/** An error's message in the words of the command line. */
function describeError(thrown: unknown): string {
    const { message, code = "" } = toError(thrown) as NodeJS.ErrnoException;
    return systemErrors[code] ?? flagsForOptions.reduce((text, [from, to]) => text.replace(from, to), message);
}

/** An error that already names its file. */
class FileError extends Error {}

/** Runs a step, and puts the name of its file before any error. */
export async function aboutFile<T>(file: string, step: () => T | Promise<T>): Promise<T> {
    try {
        return await step();
    } catch (error) {
        throw error instanceof FileError ? error : new FileError(`${file}: ${describeError(error)}`);
    }
}

export function warn(message: string): void {
    console.error(`${process.stderr.isTTY ? "\r" : ""}Warning: ${message}`);
}

/** Shows a share on standard error: in place on a terminal, and as a line for each tenth in a log. */
export function progressMeter(label: string): (share: number) => void {
    const { isTTY } = process.stderr;
    const step = isTTY ? 1 : 10;
    let shown = -1;
    return (share) => {
        const percent = Math.floor((100 * share) / step) * step;
        if (percent > shown) {
            shown = percent;
            process.stderr.write(`${label} ${percent}%${isTTY && percent < 100 ? "\r" : "\n"}`);
        }
    };
}

/** Up to five names, and how many more there are. */
export function listOf(names: string[], count = names.length): string {
    return names.slice(0, 5).join(", ") + (count > 5 ? ` and ${count - 5} more` : "");
}
