// Endless terrain
// Drag to look, and fly with the arrow keys.
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.72, 0.82, 0.92, 1);
    scene.fogMode = BABYLON.Scene.FOGMODE_EXP;
    scene.fogDensity = 0.00006;
    scene.fogColor = new BABYLON.Color3(0.72, 0.82, 0.92);
    new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.6, 0.4), scene);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).intensity = 0.5;

    const heights = CLIPMAPS.CreateNoiseHeights({ seed: 7 });
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 127 });

    const camera = new BABYLON.UniversalCamera("camera", BABYLON.Vector3.Zero(), scene);
    await terrain.frameAsync(camera);
    new CLIPMAPS.GroundFollower(terrain, camera, { height: 10 }); // keeps the camera above the ground
    camera.speed = 50;
    camera.attachControl(canvas, true);
    return scene;
};
