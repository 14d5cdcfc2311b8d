// A worker that cuts Cesium's heightmaps from Terrarium tiles, so that our glue costs its main thread nothing.
import { urls } from "./course.js";

const size = 256;
const context = new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true });
const tiles = new Map();

async function loadAsync(url) {
    const bitmap = await createImageBitmap(await (await fetch(url)).blob(), { colorSpaceConversion: "none" });
    context.drawImage(bitmap, 0, 0);
    return context.getImageData(0, 0, size, size).data;
}

/** Between the middles of pixels. It extends the outermost ones, so that no neighbour is downloaded for an edge. */
function heightAt(colors, x, y) {
    const [column, row] = [x, y].map((pixel) => Math.max(0, Math.min(Math.floor(pixel), size - 2)));
    const read = (at) => colors[4 * at] * 256 + colors[4 * at + 1] + colors[4 * at + 2] / 256 - 32768;
    const along = (at) => read(at) + (read(at + 1) - read(at)) * (x - column);
    const [above, below] = [along(row * size + column), along((row + 1) * size + column)];
    return above + (below - above) * (y - row);
}

self.onmessage = async ({ data: { id, x, y, level, side } }) => {
    const zoom = Math.max(level - 2, 0);
    const parts = 2 ** (level - zoom);
    const place = { z: zoom, x: Math.floor(x / parts), y: Math.floor(y / parts) };
    const url = urls.heights.replace(/{(.)}/g, (_, name) => place[name]);
    if (!tiles.has(url)) {
        tiles.set(url, loadAsync(url));
    }
    const colors = await tiles.get(url);
    const toPixel = (tile, vertex) => (((tile % parts) + vertex / (side - 1)) * size) / parts - 0.5;
    const heights = new Float32Array(side * side).map((_, at) =>
        heightAt(colors, toPixel(x, at % side), toPixel(y, Math.floor(at / side))),
    );
    self.postMessage({ id, heights }, [heights.buffer]);
};
