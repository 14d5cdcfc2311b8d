import * as THREE from "three";
import { TileMap, TileSource } from "/bench/node_modules/three-tile/dist/index.js";
import { view, world } from "./course.js";

/** three-tile has no loader for Terrarium, so its own for Terrain-RGB reads the same heights. */
export function createAsync(container) {
    const renderer = new THREE.WebGLRenderer();
    renderer.setSize(view.width, view.height);
    container.append(renderer.domElement);
    const camera = new THREE.PerspectiveCamera(
        (view.fov * 180) / Math.PI,
        view.width / view.height,
        view.near,
        view.far,
    );
    const map = TileMap.create({
        // No URL gives a plain material. A tile's mesh is about 50 cells wide, so two more levels reach the samples.
        imgSource: new TileSource({ maxLevel: world.maxZoom + 2, transparent: false }),
        demSource: new TileSource({
            dataType: "terrain-rgb",
            url: "/tiles/terrain-rgb/{z}/{x}/{y}.png",
            minLevel: world.minZoom,
            maxLevel: world.maxZoom,
            // Just inside, or it would ask for the tiles that touch the edge.
            bounds: world.bounds.map((edge, at) => edge + (at < 2 ? 1e-6 : -1e-6)),
        }),
    });
    map.rotateX(-Math.PI / 2);
    const sun = new THREE.DirectionalLight("white", 2);
    sun.position.set(-1, 1, -1);
    const scene = new THREE.Scene().add(map, sun, new THREE.AmbientLight("white", 0.3));

    const state = { place: null, hasPicture: false, hasChanged: true, isSharp: false };
    map.addEventListener("parsing-end", () => (state.hasPicture = true));
    for (const type of ["tile-created", "tile-loaded"]) {
        map.addEventListener(type, () => Object.assign(state, { hasChanged: true, isSharp: false }));
    }
    // It looks for work ten times a second, and is sharp once it has found none.
    map.addEventListener("update", () => {
        state.isSharp = !state.hasChanged && map.downloading === 0;
        state.hasChanged = false;
    });
    return {
        show(place) {
            if (place !== state.place) {
                Object.assign(state, { place, isSharp: false });
            }
            camera.position.set(place.x + world.side / 2, view.altitude, -place.z - world.side / 2);
            camera.rotation.set(-view.dip, -place.bearing, 0, "YXZ");
            renderer.render(scene, camera);
        },
        hasPicture: () => state.hasPicture,
        isSharp: () => state.isSharp && state.hasPicture,
    };
}
