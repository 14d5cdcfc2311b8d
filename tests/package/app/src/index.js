// A user's app: draws a GeoTIFF, and puts what it saw in `globalThis.result`.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { GetClass } from "@babylonjs/core/Misc/typeStore.js";
import { Scene } from "@babylonjs/core/scene.js";
import { ClipmapTerrain, OpenHeightsAsync } from "babylon-clipmaps";

async function drawAsync() {
    const engine = new Engine(document.querySelector("canvas"));
    const scene = new Scene(engine);
    new HemisphericLight("sky", Vector3.Up(), scene);
    new FreeCamera("camera", new Vector3(0, 150, -5), scene).setTarget(Vector3.Zero());
    const heights = await OpenHeightsAsync(new URLSearchParams(location.search).get("heights"));
    const terrain = new ClipmapTerrain("terrain", scene, { heights, gridSize: 31 });
    await Promise.all([scene.whenReadyAsync(), terrain.whenSettledAsync()]);
    scene.render();
    return {
        pixel: [...(await engine.readPixels(48, 32, 1, 1))],
        height: terrain.getHeightAtCoordinates(0, 0),
        // Never imported, so only its registration keeps it in a tree-shaken bundle.
        isRegistered: !!GetClass("BABYLON.ClipmapVertexMorphBlock"),
    };
}

globalThis.result = drawAsync();
