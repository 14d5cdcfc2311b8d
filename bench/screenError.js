// How far, in pixels, what is drawn lies from the Grand Canyon's full-resolution surface. Also draws the docs' chart.
import fs from "node:fs";
import { fromFile } from "geotiff";
import { errorChart } from "./support/errorChart.js";
import { canyon, dataFolder, withPage } from "./support/page.js";

const screen = { width: 640, height: 480 };
const gridSizes = [63, 127, 255, 511, 1023];
const defaultGridSize = 255;

/** From a column and a row, so many metres above the ground there, to the ground at another. */
const views = {
    "on the rim": { from: [3050, 3338, 30], at: [3050, 3050] },
    "in the canyon": { from: [3180, 3250, 150], at: [2800, 3220] },
    "from the air": { from: [3300, 3550, 2500], at: [2900, 3100] },
};

/** Runs in the page: gives it the source, and the true ground on the two triangles of each cell. Rows count from the north. */
async function openAsync(url) {
    const source = (globalThis.heights = await CLIPMAPS.OpenHeightsAsync(url));
    const heights = new Float32Array(await (await fetch("/truth")).arrayBuffer());
    const { width: side, spacing } = source;
    const middle = (side - 1) / 2;
    const heightAt = (column, row) => {
        const [west, south] = [Math.min(Math.max(Math.floor(column), 0), side - 2), Math.max(Math.ceil(row), 1)];
        const [east, north] = [column - west, south - row];
        const at = Math.min(south, side - 1) * side + west;
        const [low, middle, high] = [at, east >= north ? at + 1 : at - side, at + 1 - side].map((i) => heights[i]);
        return low + Math.max(east, north) * (middle - low) + Math.min(east, north) * (high - middle);
    };
    globalThis.trueHeight = (x, z) => heightAt(middle + x / spacing.x, middle - z / spacing.z);
    globalThis.toWorld = ([column, row, above = 0]) => [
        (column - middle) * spacing.x,
        heightAt(column, row) + above,
        (middle - row) * spacing.z,
    ];
}

/** Runs in the page. */
async function measureViewsAsync({ screen, gridSize, views }) {
    const stage = await kit.stageAsync(screen);
    const { scene, camera } = stage;
    Object.assign(camera, { fovMode: BABYLON.Camera.FOVMODE_HORIZONTAL_FIXED, fov: Math.PI / 2, minZ: 5, maxZ: 2e5 });
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights: globalThis.heights, gridSize });
    const readAsync = kit.sharpnessMeter(scene, camera, globalThis.trueHeight);
    const results = [];
    for (const { from, at } of Object.values(views)) {
        stage.look(...[from, at].map(globalThis.toWorld));
        await stage.settleAsync(terrain);
        results.push({ ...(await readAsync()), triangles: terrain.stats.triangles });
        if (results.at(-1).ground < 1 / 3) {
            throw new Error("Few pixels show the ground.");
        }
    }
    await kit.disposeAsync();
    return results;
}

/** The file's heights, read without this library. */
async function serveTruth(_, response) {
    const [heights] = await (await (await fromFile(`${dataFolder}/${canyon}`)).getImage()).readRasters();
    response.end(Buffer.from(Float32Array.from(heights).buffer));
}

async function measure(page) {
    await page.evaluate(openAsync, `/data/${canyon}`);
    const rows = [];
    const points = [];
    for (const gridSize of gridSizes) {
        const errors = await page.evaluate(measureViewsAsync, { screen, gridSize, views });
        const isDefault = gridSize === defaultGridSize;
        Object.keys(views).forEach((view, at) => {
            const [name, { rms, worst }] = [`gridSize ${gridSize}, ${view}`, errors[at]];
            rows.push(
                { name: `${name}: RMS`, value: rms, unit: "px", target: isDefault ? "< 0.5" : undefined },
                { name: `${name}: 99.9th percentile`, value: worst, unit: "px", target: isDefault ? "< 3" : undefined },
                { name: `${name}: triangles`, value: errors[at].triangles },
            );
        });
        points.push({ gridSize, errors });
    }
    fs.writeFileSync("docs/pictures/screen-error.svg", errorChart(points, Object.keys(views)));
    return rows;
}

export default () => withPage(measure, { "/truth": serveTruth }, { dropsDraws: false });
