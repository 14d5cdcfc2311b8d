// A small planet
// Drag to move, and with the right button to tilt. Scroll or pinch to zoom.
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.02, 0.02, 0.06, 1);
    new BABYLON.HemisphericLight("sun", new BABYLON.Vector3(1, 0.7, 0.5), scene).intensity = 1.4;

    // Over 100 km, the engine needs the option useLargeWorldRendering.
    const radius = 80_000;
    const heights = CLIPMAPS.CreatePlanetNoiseHeights({ seed: 1, radius });
    const planet = new CLIPMAPS.ClipmapPlanet("planet", scene, { heights, seaLevel: 0, gridSize: 127 });

    // The planet keeps this kind of camera above its ground, and fits its clip planes.
    const camera = new BABYLON.GeospatialCamera("camera", scene, { planetRadius: radius });
    camera.attachControl();
    await planet.frameAsync(camera);
    return scene;
};
