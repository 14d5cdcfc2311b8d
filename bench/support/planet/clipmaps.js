import { view } from "../peers/course.js";
import { earth, urls } from "./course.js";

export { scripts } from "../peers/stage.js";

export async function createAsync(container) {
    const opening = Promise.all([
        CLIPMAPS.OpenHeightsAsync(urls.heights, { maxZoom: earth.maxZoom, encoding: "terrarium" }),
        CLIPMAPS.OpenImageryAsync(urls.imagery, { maxZoom: earth.imageryZoom }),
    ]);
    const canvas = Object.assign(document.createElement("canvas"), { width: view.width, height: view.height });
    const engine = new BABYLON.Engine(container.appendChild(canvas), false, { useLargeWorldRendering: true });
    const scene = Object.assign(new BABYLON.Scene(engine), { useRightHandedSystem: true });
    scene.clearColor.set(0, 0, 0, 1);
    const sky = new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(1, -0.5, 0), scene);
    const camera = Object.assign(new BABYLON.FreeCamera("camera", BABYLON.Vector3.Zero(), scene), { fov: view.fov });
    camera.rotationQuaternion = BABYLON.Quaternion.Identity();
    camera.updateUpVectorFromRotation = true;
    const [heights, imagery] = await opening;
    // The peers draw no sea.
    const planet = new CLIPMAPS.ClipmapPlanet("Earth", scene, { heights, imagery, seaLevel: null });
    const [back, top] = [new BABYLON.Vector3(), new BABYLON.Vector3()];
    return {
        show({ position, forward, up, near, far }) {
            camera.position.fromArray(position);
            back.fromArray(forward).negateInPlace();
            BABYLON.Quaternion.FromLookDirectionRHToRef(back, top.fromArray(up), camera.rotationQuaternion);
            Object.assign(camera, { minZ: near, maxZ: far });
            engine.beginFrame();
            scene.render();
            engine.endFrame();
        },
        lightEvenly() {
            sky.groundColor.setAll(1);
            sky.specular.setAll(0);
        },
        isSharp: () => planet.isSettled && planet.stats.triangles > 0,
    };
}
