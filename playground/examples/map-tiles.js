// Terrain from map tiles, with imagery
// Drag to look, and fly with the arrow keys.
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.72, 0.82, 0.92, 1);
    new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(-1, 1, -0.3), scene).intensity = 1.2;
    const camera = new BABYLON.UniversalCamera("camera", new BABYLON.Vector3(0, 4000, 0), scene);
    Object.assign(camera, { speed: 200, minZ: 10, maxZ: 200000, rotation: new BABYLON.Vector3(0.3, 0, 0) });
    camera.attachControl(canvas, true);

    // Stands in for a server, so that this preset needs no network: it paints each tile that is asked for.
    const paintTileAsync = async (url) => {
        const [layer, zoom, column, row] = url.split("/").slice(-4);
        const image = new ImageData(256, 256);
        const [left, top, side] = [+column, +row, 2 ** (15 - zoom)];
        for (let at = 0; at < 256 * 256; at++) {
            const x = (left + ((at % 256) + 0.5) / 256) * side;
            const y = (top + ((at >> 8) + 0.5) / 256) * side;
            const height = 1200 + 900 * Math.sin(x / 2) * Math.sin(y / 3) + 150 * Math.sin(x * 2 + y);
            const field = (Math.floor(x * 2) * 7 + Math.floor(y * 2) * 13) % 5;
            const color = height % 200 < 14 ? [70, 55, 40] : [80 + height / 20 + 9 * field, 140 + 5 * field, 75];
            const pixel = layer === "heights" ? [128 + (height >> 8), height & 255, 0] : color;
            for (let channel = 0; channel < 4; channel++) {
                image.data[4 * at + channel] = channel < 3 ? pixel[channel] : 255;
            }
        }
        const tile = new OffscreenCanvas(256, 256);
        tile.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
        return new Response(await tile.convertToBlob());
    };
    const presets = {
        "Generated tiles": {
            heights: "http://127.0.0.1/heights/{z}/{x}/{y}",
            imagery: "http://127.0.0.1/imagery/{z}/{x}/{y}",
            options: { fetch: paintTileAsync, maxZoom: 12 },
            credit: "",
        },
        "Grand Canyon, from public services": {
            heights: "https://s3.amazonaws.com/elevation-tiles-prod/terrarium/{z}/{x}/{y}.png",
            imagery: "https://basemap.nationalmap.gov/arcgis/rest/services/USGSImageryOnly/MapServer/tile/{z}/{y}/{x}",
            options: { maxZoom: 15 },
            credit: "Heights: Mapzen Terrain Tiles, from USGS 3DEP and SRTM. Imagery: USDA, USGS The National Map.",
        },
    };

    const [panel, picker, credit] = ["div", "select", "small"].map((tag) => document.createElement(tag));
    panel.style.cssText = "position: absolute; bottom: 0; padding: 6px; background: #000a; color: white";
    picker.append(...Object.keys(presets).map((name) => new Option(name)));
    panel.append(picker, " ", credit);
    canvas.after(panel);
    scene.onDisposeObservable.add(() => panel.remove());

    let shown = [];
    picker.onchange = async () => {
        const preset = presets[picker.value];
        const options = { origin: [-112.12, 36.04], bounds: [-112.5, 35.9, -111.7, 36.5], ...preset.options };
        const heights = await CLIPMAPS.OpenHeightsAsync(preset.heights, { ...options, encoding: "terrarium" });
        const imagery = await CLIPMAPS.OpenImageryAsync(preset.imagery, options);
        shown.forEach((each) => each.dispose());
        const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, imagery, gridSize: 127 });
        new CLIPMAPS.GroundFollower(terrain, camera, { height: 30 });
        shown = [terrain, heights, imagery];
        credit.textContent = preset.credit;
    };
    await picker.onchange();
    return scene;
};
