// Each target gives one of the library's parsers an input, changed by `change`, and asserts that any result is sound.
import assert from "node:assert";
import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { zipSync } from "fflate";
import { parseBake, parseInfo } from "../../../src/cli/arguments.js";
import { isNamedTile, namedLayoutAsync } from "../../../src/cli/tiles/namedLayout.js";
import { blockAt } from "../../../src/core/edits/blocks.js";
import { EditedHeights } from "../../../src/core/edits/editedHeights.js";
import { parseEditsAsync } from "../../../src/core/edits/saved/parseEdits.js";
import { BakeDistanceField, GlobalDistanceField } from "../../../src/core/index.js";
import { decodeLzw } from "../../../src/sources/formats/lzw.js";
import { CreateHeightsFromFunction } from "../../../src/sources/functionSources.js";
import { OpenDataMapAsync, OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { gridOf, pngOf } from "../fixtures.js";
import { box, loadAsync, wholeLevel } from "../sources.js";
import { earlySavedEditsOf, savedEditsOf } from "./edits.js";
import { asc, exr, packPng, pmtiles, pngs, tile } from "./files.js";

async function readAsync(input, options = {}, open = OpenHeightsAsync) {
    const source = await open(input, options);
    try {
        const { width, height, spacing, placement } = source;
        assert([width, height, spacing.x, spacing.z, placement.x, placement.z].every(Number.isFinite), "a bad shape");
        const cornerAsync = (level) =>
            loadAsync(source, level, wholeLevel(source, level).intersectInPlace(box(0, 0, 9, 9)));
        const samples = [...(await cornerAsync(0)), ...(await cornerAsync(2))];
        assert(samples.every(Number.isFinite), "a sample that is not finite");
        return samples;
    } finally {
        source.dispose();
    }
}

function readAnyWayAsync(change, bytes) {
    const open = change.pick([OpenHeightsAsync, OpenHeightsAsync, OpenImageryAsync, OpenDataMapAsync]);
    return readAsync(bytes, open === OpenHeightsAsync ? { encoding: "luminance" } : {}, open);
}

/** The files in the folder that GDAL has written for the test. */
const made = (folder, pattern) =>
    fs.readdirSync(folder).flatMap((name) => (pattern.test(name) ? [fs.readFileSync(path.join(folder, name))] : []));

export const targets = {
    "ESRI ASCII": (change) => readAsync(Buffer.from(change.text(asc), change.pick(["utf8", "utf8", "latin1"]))),

    "RAW and SRTM"(change) {
        const bytes = change.bytes(new Uint8Array(gridOf(Uint16Array, 6, 6, (column) => column).buffer));
        const [width, height] = change.numbers([6, 6]);
        const options = change.pick([{}, {}, { width }, { width, height }, { sampleType: change.text("float64") }]);
        return readAsync(new File([bytes], change.text(change.pick(["N36W113.hgt", "hill.r16", "hill.r32"]))), options);
    },

    async archives(change) {
        const grid = Buffer.from(asc);
        const archive = change.bytes(change.pick([zlib.gzipSync(grid), zipSync({ "a.asc": grid }, { mtime: 1e12 })]));
        // What has lost its signature is RAW, and a name rules that out.
        assert.deepEqual(await readAsync(new File([archive], "a.zip")), await readAsync(grid), "damage read as data");
    },

    PNG(change) {
        const chunks = change.pick(pngs);
        const chosen = change.pick([chunks[0], ...chunks]);
        // With room to spare, since a change needs eight bytes. The checksums stay right.
        const alter = (bytes) => change.bytes([...bytes, ...Buffer.alloc(8)]).subarray(0, -8);
        const file = packPng(chunks.map((chunk) => (chunk === chosen ? [chunk[0], alter(chunk[1])] : chunk)));
        return readAnyWayAsync(change, change.pick([file, file, file, change.bytes(file)]));
    },

    "JPEG, WebP and EXR": (change, folder) =>
        readAnyWayAsync(change, change.bytes(change.pick([exr(), ...made(folder, /\.(jpg|webp)$/)]))),

    TIFF: (change, folder) => readAnyWayAsync(change, change.bytes(change.pick(made(folder, /\.tif$/)))),

    LZW(change) {
        // A clear code, two bytes, and then three codes that each repeat what came before.
        const packed = change.bytes([0x80, 0x01, 0xc1, 0x10, 0x28, 0x24, 0x16, 0x00, ...Array(60).fill(0x28)]);
        const size = change.pick([0, 1, 50, 70_000]);
        assert(decodeLzw(packed, size).byteLength <= size, "too many bytes");
    },

    PMTiles: (change) => readAsync(change.bytes(pmtiles())),

    "URL templates"(change) {
        const fetch = async () => new Response(tile);
        const template = `tiles/${change.text("{z}/{x}/{-y}.png?key=a%7Bb")}`;
        const [minZoom, maxZoom, ...bounds] = change.numbers([1, 2, -10, -10, 10, 10]);
        const options = change.pick([{}, { minZoom, maxZoom }, { bounds }, { origin: bounds.slice(2) }]);
        return readAsync(template, { fetch, encoding: "terrarium", maxZoom: 2, ...options });
    },

    async "saved edits"(change) {
        const heights = new EditedHeights(CreateHeightsFromFunction(() => 0));
        const saved = change.pick([savedEditsOf, earlySavedEditsOf])(change);
        for (const edit of await parseEditsAsync(new Blob(saved), heights)) {
            const { layer, level = 0, column = 0, row = 0, values } = edit;
            assert([level, column, row].every(Number.isInteger), "a block between two places");
            heights.apply([edit.kind ? edit : { layer, level, box: blockAt(column, row), values }]);
            const samples = await loadAsync(heights, level, blockAt(column, row));
            assert(samples.every(Number.isFinite), "a height that is not finite");
        }
    },

    "meshes to bake"(change) {
        const corners = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
        const faces = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
        const mesh = change.pick([
            [change.numbers(corners), faces],
            [corners, change.numbers(faces)],
        ]);
        const field = new GlobalDistanceField({ levels: 1, resolution: 4 });
        field.add(BakeDistanceField(...mesh, { resolution: 8 }));
        field.update(0, 0, 0);
        assert(field.grids[0].data.every(Number.isFinite), "a distance that is not finite");
    },

    "command-line arguments"(change) {
        const [parse, line] = change.pick([
            [parseInfo, "a.r16 --json --at 1,2 --width 3 --no-data -1 --sample-type uint8"],
            [parseBake, "a.png -fo b.tif --spacing 2x3.5 --min-height -4 --max-height 5,5 --encoding luminance"],
        ]);
        const [, { minHeight = 0, maxHeight = 0, width = 0 }] = parse(change.text(line).split(" "));
        assert([minHeight, maxHeight, width].every(Number.isFinite), "a number that is not finite");
    },

    async "tile names"(change, parent) {
        const folder = fs.mkdtempSync(path.join(parent, "tiles-"));
        try {
            const names = ["hill_x0_y0.png", change.text("hill_x1_y0.png").slice(0, 100)];
            const files = names.map((name) => path.join(folder, name)).filter(isNamedTile);
            files.forEach((file) =>
                fs.writeFileSync(
                    file,
                    pngOf(2, 2, () => 0),
                ),
            );
            const { tiles } = await namedLayoutAsync(files, { allowMissing: true });
            assert(
                tiles.every(({ left, top }) => Number.isInteger(left + top)),
                "a tile with no place",
            );
        } finally {
            fs.rmSync(folder, { recursive: true });
        }
    },
};
