/* global Cesium */
import { view } from "../peers/course.js";
import { earth, urls } from "./course.js";

export const scripts = ["/bench/node_modules/cesium/Build/Cesium/Cesium.js"];

/** The size of Cesium's own heightmap tiles. Sixteen of them are cut from one Terrarium tile, two zooms up. */
const side = 65;

function createTerrainProvider() {
    const worker = new Worker(new URL("cesiumHeights.js", import.meta.url), { type: "module" });
    const waiting = new Map();
    let lastId = 0;
    worker.onmessage = ({ data: { id, heights } }) => {
        waiting.get(id)(heights);
        waiting.delete(id);
    };
    const requestAsync = (x, y, level) =>
        new Promise((resolve) => {
            waiting.set(++lastId, resolve);
            worker.postMessage({ id: lastId, x, y, level, side });
        });
    const provider = new Cesium.CustomHeightmapTerrainProvider({
        width: side,
        height: side,
        tilingScheme: new Cesium.WebMercatorTilingScheme(),
        // Throttled as its own providers are. It asks again for what it still needs.
        callback: (...tile) =>
            waiting.size < Cesium.RequestScheduler.maximumRequestsPerServer ? requestAsync(...tile) : undefined,
    });
    // Lets it skip levels, and stop at the finest.
    provider.getTileDataAvailable = (x, y, level) => level <= earth.maxZoom + 2;
    return provider;
}

/** The globe alone. It is not lit, since heightmap terrain has no normals. */
export function createAsync(container) {
    const imagery = new Cesium.UrlTemplateImageryProvider({ url: urls.imagery, maximumLevel: earth.imageryZoom });
    const widget = new Cesium.CesiumWidget(container, {
        baseLayer: new Cesium.ImageryLayer(imagery),
        terrainProvider: createTerrainProvider(),
        ...{ skyBox: false, skyAtmosphere: false, scene3DOnly: true, orderIndependentTranslucency: false },
        ...{ useDefaultRenderLoop: false, msaaSamples: 1, contextOptions: { webgl: { antialias: false } } },
    });
    const { scene, camera } = widget;
    const { globe } = scene;
    globe.showGroundAtmosphere = false;
    // Fog would coarsen the distance.
    scene.fog.enabled = false;
    scene.screenSpaceCameraController.enableCollisionDetection = false;
    // With the course's near and far planes one frustum does, and its pixels need not write their depth.
    Object.assign(scene, { logarithmicDepthBuffer: false, farToNearRatio: 1e9 });
    camera.frustum.fov = 2 * Math.atan((Math.tan(view.fov / 2) * view.width) / view.height);
    let hasStarted = false;
    globe.tileLoadProgressEvent.addEventListener(() => (hasStarted = true));
    return {
        show({ position, forward, up, near, far, tolerance }) {
            const [destination, direction, top] = [position, forward, up].map((xyz) => new Cesium.Cartesian3(...xyz));
            camera.setView({ destination, orientation: { direction, up: top } });
            Object.assign(camera.frustum, { near, far });
            globe.maximumScreenSpaceError = tolerance;
            widget.render();
        },
        isSharp: () => hasStarted && globe.tilesLoaded,
    };
}
