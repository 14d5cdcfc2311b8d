import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Scene } from "@babylonjs/core/scene.js";
import { expect, test } from "@jest/globals";
import { ClipmapTerrain, CreateHeightsFromFunction } from "babylon-clipmaps";

test("my terrain's graph builds", async () => {
    const engine = new NullEngine();
    const heights = CreateHeightsFromFunction((x) => x / 10, { spacing: 1 });
    const terrain = new ClipmapTerrain("terrain", new Scene(engine), { heights });
    const { material } = terrain;
    await new Promise((resolve, reject) => {
        material.onBuildObservable.addOnce(resolve);
        material.onBuildErrorObservable.addOnce(reject);
    });
    expect(material.compiledShaders).toContain("clipmapMorphFactor");
    expect(terrain.getHeightAtCoordinates(5, 0)).toBe(0.5);
    engine.dispose();
});
