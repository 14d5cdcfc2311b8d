// How far, in pixels, what is drawn lies from the Grand Canyon's full-resolution surface. Also draws the docs' chart.
import fs from "node:fs";
import { fromFile } from "geotiff";
import { errorChart } from "./support/errorChart.js";
import { canyon, dataFolder, percentile, withPage } from "./support/page.js";

const screen = { width: 640, height: 480 };
/** In pixels, for 90° across. */
const focalLength = screen.width / 2;
const gridSizes = [63, 127, 255, 511, 1023];
const defaultGridSize = 255;

/** From a column and a row, so many metres above the ground there, to the ground at another. */
const views = {
    "on the rim": { from: [3050, 3338, 30], at: [3050, 3050] },
    "in the canyon": { from: [3180, 3250, 150], at: [2800, 3220] },
    "from the air": { from: [3300, 3550, 2500], at: [2900, 3100] },
};

/** The file's heights, read without this library, on the two triangles of each cell. Rows count from the north. */
async function readGroundAsync() {
    const image = await (await fromFile(`${dataFolder}/${canyon}`)).getImage();
    const [heights] = await image.readRasters();
    const side = image.getWidth();
    const heightAt = (column, row) => {
        const [west, south] = [Math.min(Math.max(Math.floor(column), 0), side - 2), Math.max(Math.ceil(row), 1)];
        const [east, north] = [column - west, south - row];
        const at = Math.min(south, side - 1) * side + west;
        const [low, middle, high] = [at, east >= north ? at + 1 : at - side, at + 1 - side].map((i) => heights[i]);
        return low + Math.max(east, north) * (middle - low) + Math.min(east, north) * (high - middle);
    };
    return { heightAt, middle: (side - 1) / 2 };
}

/** Runs in the page: gives each view's depth along the camera's axis, bottom row first, and the camera's matrix. */
async function drawDepthsAsync({ screen, gridSize, cameras }) {
    const stage = await kit.stageAsync(screen);
    const { scene, camera } = stage;
    Object.assign(camera, { fovMode: BABYLON.Camera.FOVMODE_HORIZONTAL_FIXED, fov: Math.PI / 2, minZ: 5, maxZ: 2e5 });
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights: globalThis.heights, gridSize });
    const renderer = scene.enableDepthRenderer(camera, false, true, BABYLON.Texture.NEAREST_SAMPLINGMODE, true);
    renderer.clearColor = new BABYLON.Color4(0, 0, 0, 0);
    const results = [];
    for (const { from, at } of cameras) {
        stage.look(from, at);
        await stage.settleAsync(terrain);
        const pixels = await renderer.getDepthMap().readPixels();
        const channels = pixels.length / (screen.width * screen.height);
        const depths = pixels.filter((_, index) => index % channels === 0);
        results.push({ depths, matrix: [...camera.getWorldMatrix().m], triangles: terrain.stats.triangles });
    }
    await kit.disposeAsync();
    return results;
}

/** For each pixel of ground: the distance on screen to the true surface straight above or below what it shows. */
function errorsOf({ depths, matrix }, trueHeight) {
    const errors = [];
    depths.forEach((depth, pixel) => {
        const right = ((pixel % screen.width) + 0.5 - screen.width / 2) / focalLength;
        const up = (Math.floor(pixel / screen.width) + 0.5 - screen.height / 2) / focalLength;
        const [x, y, z] = [0, 1, 2].map(
            (axis) => matrix[12 + axis] + depth * (right * matrix[axis] + up * matrix[4 + axis] + matrix[8 + axis]),
        );
        if (depth > 0) {
            const rise = trueHeight(x, z) - y;
            const trueDepth = depth + rise * matrix[9];
            const [trueRight, trueUp] = [(right * depth) / trueDepth, (up * depth + rise * matrix[5]) / trueDepth];
            errors.push(focalLength * Math.hypot(trueRight - right, trueUp - up));
        }
    });
    if (errors.length < depths.length / 3) {
        throw new Error(`Only ${errors.length} pixels show the ground.`);
    }
    const rms = Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0) / errors.length);
    return { rms, worst: percentile(errors, 0.999) };
}

async function measure(page) {
    const { heightAt, middle } = await readGroundAsync();
    const spacing = await page.evaluate(
        async (url) => (globalThis.heights = await CLIPMAPS.OpenHeightsAsync(url)).spacing,
        `/data/${canyon}`,
    );
    const toWorld = ([column, row, above = 0]) => [
        (column - middle) * spacing.x,
        heightAt(column, row) + above,
        (middle - row) * spacing.z,
    ];
    const trueHeight = (x, z) => heightAt(middle + x / spacing.x, middle - z / spacing.z);
    const cameras = Object.values(views).map(({ from, at }) => ({ from: toWorld(from), at: toWorld(at) }));
    const rows = [];
    const points = [];
    for (const gridSize of gridSizes) {
        const drawn = await page.evaluate(drawDepthsAsync, { screen, gridSize, cameras });
        const errors = drawn.map((view) => errorsOf(view, trueHeight));
        const isDefault = gridSize === defaultGridSize;
        Object.keys(views).forEach((view, at) => {
            const [name, { rms, worst }] = [`gridSize ${gridSize}, ${view}`, errors[at]];
            rows.push(
                { name: `${name}: RMS`, value: rms, unit: "px", target: isDefault ? "< 0.5" : undefined },
                { name: `${name}: 99.9th percentile`, value: worst, unit: "px", target: isDefault ? "< 3" : undefined },
                { name: `${name}: triangles`, value: drawn[at].triangles },
            );
        });
        points.push({ gridSize, errors });
    }
    fs.writeFileSync("docs/pictures/screen-error.svg", errorChart(points, Object.keys(views)));
    return rows;
}

export default () => withPage(measure, {}, { dropsDraws: false });
