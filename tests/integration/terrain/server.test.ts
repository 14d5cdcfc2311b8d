import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "@jest/globals";
import { bundleAsync } from "../../support/bundle.js";

const server = `
    import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
    import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
    import { Scene } from "@babylonjs/core/scene.js";
    import { ClipmapTerrain, CreateNoiseHeights } from "./src/index.ts";

    const scene = new Scene(new NullEngine());
    const heights = CreateNoiseHeights({ seed: 7 });
    const terrain = new ClipmapTerrain("terrain", scene, { heights });
    await terrain.retain(new Vector3(5000, 0, -300), 20).whenReadyAsync();
    console.log(terrain.getLevelAtCoordinates(5010, -290));
    scene.dispose();
    heights.dispose();
`;

test("a server with no camera and no frames gets the finest heights, exits, and bundles no physics", async () => {
    const outfile = ".cache/server.mjs";
    const { metafile } = await bundleAsync({
        stdin: { contents: server, resolveDir: "." },
        outfile,
        bundle: true,
        format: "esm",
        platform: "node",
        target: "node20",
        packages: "external",
        metafile: true,
    });
    expect(metafile.outputs[outfile].imports.filter(({ path }) => /physics/i.test(path))).toEqual([]);
    const { stdout } = await promisify(execFile)(process.execPath, [outfile], { timeout: 60_000 });
    expect(stdout.trim().split("\n").at(-1)).toBe("0");
});
