// Runs contenders in turns, and compares them.
import { median } from "../page.js";
import { tileService } from "../tileService.js";

/** Rows for each contender's values of one measure, and for how ours compare with the best peer's. */
export function compare(names, title, [name, unit, factor, ownTarget], values) {
    const { clipmaps, box, ...peers } = values;
    const shown = { clipmaps, ...peers, ...(box && name.startsWith("Main") && { box }) };
    const lead = Math.min(...Object.values(peers)) / clipmaps;
    return [
        ...Object.entries(shown).map(([file, value]) => ({
            name: `${title}${name}: ${names[file]}`,
            value,
            unit,
            target: file === "clipmaps" ? ownTarget : undefined,
        })),
        { name: `${title}${name}: the best peer's over ours`, value: lead, unit: "×", target: factor && `≥ ${factor}` },
    ];
}

/** Each contender's results of `count` rounds, which are interleaved so that all meet the same load. */
export async function inRoundsAsync(files, count, measureAsync) {
    const results = Object.fromEntries(files.map((file) => [file, []]));
    for (let round = 0; round < count; round++) {
        for (const file of files) {
            const { tilesMade } = tileService;
            const result = await measureAsync(file);
            // A run in which the server had to make tiles does not count.
            results[file].push(tileService.tilesMade > tilesMade ? await measureAsync(file) : result);
        }
    }
    return (pick) => Object.fromEntries(files.map((file) => [file, median(results[file].flatMap(pick))]));
}
