import { describe, expect, test } from "@jest/globals";
import { measureFirstExampleAsync } from "../../bench/support/firstExample.js";

const unused = [
    /dist\/(core|runtime)\/(voxel|distanceField|layers|scatter)\//,
    /dist\/shaders\/(voxel|distanceField|layers)\/generated\//,
    /dist\/terrain\/(physics|layers|scatter|follower)\//,
    /dist\/sources\/(services|detail|noise|bake)\//,
    /dist\/(runtime|shaders)\/cache\/|core\/cache|cache\/(cacheCode|cacheBinding|feed)/,
    /dist\/\w+\/planet\/(?!body\.js)|dist\/sources\/drape\//,
    /splines\/(fit|gradeLine|groundAlong|readSpline)|readRecords/,
    /volumeStorage|layerTextures|parseEdits|readSections|readBlocks|levelOfGrid|projections|alignMaps|sideFiles|formats\/(raw|decode)/,
];

// The limits, in kB gzipped, are a little above the figures in docs/performance.md.
describe.each([
    ["esbuild", { entry: 83, all: 120 }],
    ["webpack", { entry: 80, all: 107 }],
])("under %s", (bundler, most) => {
    test("the README's first example loads only what it uses, and stays small", async () => {
        const { entry, rest, decoder } = await measureFirstExampleAsync(bundler);
        const loaded = [entry, rest, decoder].flatMap(({ modules }) => modules);
        expect(loaded.filter((name) => unused.some((pattern) => pattern.test(name)))).toEqual([]);
        expect(entry.modules).toContain("dist/blocks/voxel/voxelSampleBlock.js");
        expect(rest.modules).toContain("dist/sources/openSource.js");
        expect(entry.kB).toBeLessThan(most.entry);
        expect(entry.kB + rest.kB).toBeLessThan(most.all);
    });
});
