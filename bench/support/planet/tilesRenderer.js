import * as THREE from "three";
import { TilesRenderer } from "/bench/node_modules/3d-tiles-renderer/build/index.three.js";
import {
    TerrariumMeshPlugin,
    XYZTilesOverlay,
} from "/bench/node_modules/3d-tiles-renderer/build/index.three-plugins.js";
import { view } from "../peers/course.js";
import { earth, urls } from "./course.js";

export function createAsync(container) {
    const renderer = new THREE.WebGLRenderer();
    renderer.setSize(view.width, view.height);
    container.append(renderer.domElement);
    const camera = new THREE.PerspectiveCamera((view.fov * 180) / Math.PI, view.width / view.height);
    const tiles = new TilesRenderer();
    const overlay = new XYZTilesOverlay({ url: urls.imagery, levels: earth.imageryZoom + 1 });
    tiles.registerPlugin(
        new TerrariumMeshPlugin({ url: urls.heights, maxZoom: earth.maxZoom, overlay, applyOverlayTexture: true }),
    );
    tiles.setCamera(camera);
    tiles.setResolutionFromRenderer(camera, renderer);
    const sky = new THREE.HemisphereLight("white", "black", Math.PI);
    sky.position.set(1, -0.5, 0);
    const scene = new THREE.Scene().add(tiles.group, sky);
    const target = new THREE.Vector3();
    return {
        show({ position, forward, up, near, far, tolerance }) {
            camera.position.fromArray(position);
            camera.up.fromArray(up);
            camera.lookAt(target.fromArray(forward).add(camera.position));
            Object.assign(camera, { near, far }).updateProjectionMatrix();
            camera.updateMatrixWorld();
            tiles.errorTarget = tolerance;
            tiles.update();
            renderer.render(scene, camera);
        },
        lightEvenly: () => sky.groundColor.set("white"),
        isSharp: () => tiles.visibleTiles.size > 0 && tiles.loadProgress === 1 && !tiles.processNodeQueue.running,
    };
}
