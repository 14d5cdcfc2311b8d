import { view } from "../peers/course.js";
import { createStage } from "../peers/stage.js";
import { bounds, colors } from "./course.js";

export { scripts } from "../peers/stage.js";

export async function createAsync(container, metresPerPixel) {
    const { scene } = createStage(container);
    const [engine, camera] = [scene.getEngine(), scene.activeCamera];
    scene.lights[0].direction = BABYLON.Vector3.Up();
    camera.position.y = (metresPerPixel * view.height) / 2 / Math.tan(view.fov / 2);
    camera.rotation.x = Math.PI / 2;
    const level = new ImageData(1793, 1009);
    level.data.fill(255);
    const heights = await CLIPMAPS.OpenHeightsAsync(level, { bounds, minHeight: -1, maxHeight: 0 });
    const material = new BABYLON.StandardMaterial("ground", scene);
    material.diffuseColor = BABYLON.Color3.FromHexString(colors.ground);
    material.specularColor = BABYLON.Color3.Black();
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, material });
    return {
        show() {
            engine.beginFrame();
            scene.render();
            engine.endFrame();
        },
        async addAsync(data) {
            const style = ({ geometry: { type } }) => ({
                color: colors[type],
                width: type === "Point" ? "3px" : "1px",
            });
            terrain.addOverlay("features", await CLIPMAPS.OpenVectorsAsync(data, { style }));
        },
        isDone: () => terrain.isSettled && scene.isReady() && terrain.stats.triangles > 0,
    };
}
