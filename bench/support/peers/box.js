import { createStage } from "./stage.js";

export { scripts } from "./stage.js";

/** What the browser and Babylon spend on one lit mesh, which no terrain can go below. */
export function createAsync(container) {
    const { scene, show } = createStage(container);
    const box = BABYLON.MeshBuilder.CreateBox("box", {}, scene);
    Object.assign(box, { material: new BABYLON.StandardMaterial("plain"), alwaysSelectAsActiveMesh: true });
    const isReady = () => scene.isReady();
    return { show, hasPicture: isReady, isSharp: isReady };
}
