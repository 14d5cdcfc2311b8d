import { view } from "./course.js";

export const scripts = ["/babylon/babylon.js", "/dist/babylon-clipmaps.umd.js"];

/** A lit Babylon scene, and a function that draws it from a place. */
export function createStage(container) {
    const canvas = Object.assign(document.createElement("canvas"), { width: view.width, height: view.height });
    const engine = new BABYLON.Engine(container.appendChild(canvas), false);
    const scene = new BABYLON.Scene(engine);
    new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(-1, 1, 1), scene);
    const camera = new BABYLON.FreeCamera("camera", BABYLON.Vector3.Zero(), scene);
    Object.assign(camera, { fov: view.fov, minZ: view.near, maxZ: view.far });
    const show = ({ x, z, bearing }) => {
        camera.position.set(x, view.altitude, z);
        camera.rotation.set(view.dip, bearing, 0);
        engine.beginFrame();
        scene.render();
        engine.endFrame();
    };
    return { scene, show };
}
