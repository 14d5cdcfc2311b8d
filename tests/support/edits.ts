import { CreateHeightsFromFunction } from "../../src/index.js";
import { readLevel } from "./ground.js";
import { seeded } from "./random.js";

export const flat = () => CreateHeightsFromFunction(() => 0);
export const along = (terrain, xs, z = 0) => xs.map((x) => terrain.getHeightAtCoordinates(x, z));
export const allLevels = (source) => [0, 1, 2, 3, 4, 5, 6].flatMap((level) => [...readLevel(source, level)]);
export const fingerprint = (source) => [allLevels(source), source.holes.read(source.extent(0))].join();

export async function scribbleAsync({ edits }, seed, count, tools = ["raise", "flatten", "smooth", "cut"]) {
    const random = seeded(seed);
    for (let turn = 0; turn < count; turn++) {
        const brush = { x: random.between(-40, 40), z: random.between(-25, 25), radius: random.between(1, 12) };
        await {
            raise: () => edits.raise(brush, 3),
            flatten: () => edits.flattenAsync(brush, 1),
            smooth: () => edits.smoothAsync(brush),
            cut: () => edits.cutHole({ ...brush, radius: 2 }),
        }[tools[turn % tools.length]]();
    }
}
