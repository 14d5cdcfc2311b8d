import fs from "node:fs";
import { expect, it } from "@jest/globals";
import { describeWithGdal, grid, hills, mismatch, useCommandLine } from "../../support/cli.js";

const { at, bake, write, list, refusal, gdalInfo, gdalValues, gdalWrite } = useCommandLine();
const side = 33;
const ground = (x, y) => 50 * hills(x, y) + 300 * y;

/** Writes 3 × 2 RAW tiles that are `step` samples apart, and gives their names. */
function writeTiles(nameOf, step = side, valueAt = ground) {
    return [0, 1, 2, 3, 4, 5].map((index) => {
        const [column, row] = [index % 3, Math.floor(index / 3)];
        write(
            nameOf(column, row),
            grid(Uint16Array, side, side, (x, y) => valueAt(column * step + x, row * step + y)),
        );
        return nameOf(column, row);
    });
}

const expectGround = (width, height, valueAt = ground) =>
    expect(mismatch(gdalValues("out.tif"), grid(Float64Array, width, height, valueAt))).toBe(0);

/** Writes the part of the ground that starts at a column and row, on a map with pixels of 10 m. */
function writeMapTile(name, left, top, valueAt = ground, options = "") {
    const corners = [10 * left, -10 * top, 10 * (left + side), -10 * (top + side)].join(" ");
    const place = `-a_srs EPSG:32612 -a_ullr ${corners} ${options}`.trim();
    gdalWrite(name, { width: side, height: side }, (x, y) => valueAt(left + x, top + y), place);
}

describeWithGdal("bake of named tiles", () => {
    it.each([
        ["as World Machine names them", (x, y) => `height_x${x}_y${y}.r16`],
        ["with y first, in upper case, from 1", (x, y) => `Height_Y0${y + 1}_X0${x + 1}.RAW`],
        ["whose indices sort wrongly as text", (x, y) => `max4_y2 (copy)_x${x + 9}_y${y + 9}.r16`],
    ])("joins tiles %s", (_, nameOf) => {
        bake(writeTiles(nameOf).reverse());
        expectGround(3 * side, 2 * side);
    });

    it("takes a folder, a flipped y and shared edges", () => {
        fs.mkdirSync(at("tiles"));
        write("tiles/notes.txt", "Not a tile");
        writeTiles((x, y) => `tiles/h_x${x}_y${1 - y}.r16`, side - 1);
        bake("tiles --flip-y --shared-edges");
        expectGround(3 * side - 2, 2 * side - 1);
    });

    it("joins PNG tiles whose last column is narrower", () => {
        [20, 7].forEach((width, x) =>
            gdalWrite(`h_x${x}_y0.png`, { width, height: 9 }, (at, y) => ground(20 * x + at, y)),
        );
        bake(list());
        expectGround(27, 9);
    });

    it("refuses a forgotten --flip-y or --shared-edges, and edges that are not shared, unless told to ignore seams", () => {
        const flipped = writeTiles((x, y) => `a_x${x}_y${1 - y}.r16`, side - 1);
        expect(refusal("bake -qo a.tif", flipped)).toMatch(/Pass --flip-y\..*Pass --shared-edges/);
        const plain = writeTiles((x, y) => `b_x${x}_y${y}.r16`);
        expect(refusal("bake -qo b.tif --shared-edges", plain)).toMatch(/Leave out --shared-edges/);
        expect(refusal("bake -qo b.tif --flip-y", plain)).toMatch(/Leave out --flip-y/);
        expect(list().filter((name) => name.endsWith(".tif"))).toEqual([]);
        bake("--shared-edges --ignore-seams", plain);
        expect(gdalInfo("out.tif").size).toEqual([3 * side - 2, 2 * side - 1]);
    });

    it("looks past seams of flat sea", () => {
        const tiles = writeTiles((x, y) => `a_x${x}_y${1 - y}.r16`);
        tiles.filter((name) => !name.includes("x0")).forEach((name) => write(name, new Uint16Array(side * side)));
        expect(refusal("bake -qo a.tif", tiles)).toMatch(/Pass --flip-y/);
    });

    it.each([
        [20, 33],
        [33, 20],
        [70, 40],
        [64, 29],
    ])("knows the order and the edges of an island at %i, %i", (east, south) => {
        const island = (x, y) => Math.max(0, 4000 - 21 * ((x - east) ** 2 + (y - south) ** 2));
        const plain = writeTiles((x, y) => `a_x${x}_y${y}.r16`, side, island);
        bake(plain);
        const shared = writeTiles((x, y) => `b_x${x}_y${y}.r16`, side - 1, island);
        expect(refusal("bake -qo b.tif", shared)).toMatch(/join. They have the same samples/);
        if (south > 25) {
            expect(refusal("bake -qo b.tif --flip-y", plain)).toMatch(/join. They fit better.*--flip-y. To/);
        }
    });

    it("names a missing tile, and leaves a hole for it only when told", () => {
        const names = writeTiles((x, y) => `h_x0${x}_y0${y}.r16`).toSpliced(4, 1);
        expect(refusal("bake -o out.tif", names)).toMatch(/A tile is missing: h_x01_y01\.r16\./);
        expect(refusal("bake -o out.tif --allow-missing", names)).toMatch(/--no-data/);
        expect(list()).not.toContain("out.tif");
        bake(names, "--allow-missing --no-data 7");
        expectGround(3 * side, 2 * side, (x, y) => (x >= side && x < 2 * side && y >= side ? 7 : ground(x, y)));
    });

    it.each([
        ["h_x1_y1.r16", new Uint16Array(16), /h_x1_y1\.r16 has a width of 4, but h_x1_y0\.r16 has 33/],
        ["mask_x0_y0.r16", new Uint16Array(side ** 2), /h_x0_y0\.r16 and mask_x0_y0\.r16 have the same place/],
        ["preview.r16", new Uint16Array(16), /preview\.r16 has no place in the grid/],
        ["h_x3_y0.r32", new Float32Array(side ** 2), /h_x3_y0\.r32: It has 1 band of float32, but h_x0_y0\.r16 has/],
    ])("refuses a stray %s", (name, values, message) => {
        writeTiles((x, y) => `h_x${x}_y${y}.r16`);
        write(name, values);
        expect(refusal("bake . -o out.tif --allow-missing --no-data 0")).toMatch(message);
    });
});

describeWithGdal("bake of georeferenced tiles", () => {
    it("places tiles by their corners, whatever their names, and lets data win where they overlap", () => {
        writeMapTile("a_x0_y0.tif", 30, 30);
        writeMapTile("a_x0_y1.tif", 0, 30, (x, y) => (x >= 30 ? 1 : ground(x, y)), "-a_nodata 1");
        writeMapTile("a_x1_y0.tif", 30, 0, (x, y) => (x < side ? 2 : ground(x, y)), "-a_nodata 2");
        writeMapTile("a_x1_y1.tif", 0, 0);
        bake(list());
        expectGround(63, 63);
        const { geoTransform, coordinateSystem } = gdalInfo("out.tif");
        expect(geoTransform.map((value) => value + 0)).toEqual([0, 10, 0, 0, 0, -10]);
        expect(coordinateSystem.wkt).toContain('"EPSG",32612');
    });

    it("joins an ESRI grid of whole numbers to one of fractions", () => {
        const header = (x) => `ncols 2\nnrows 1\nxllcorner ${x}\nyllcorner 0\ncellsize 5\n`;
        write("a.asc", `${header(0)}1 2`);
        write("b.asc", `${header(10)}3.5 4`);
        bake("a.asc b.asc");
        expect([...gdalValues("out.tif")]).toEqual([1, 2, 3.5, 4]);
    });

    it("joins SRTM tiles along their shared edge, and names the one that is missing", () => {
        ["N00W001", "N00E000", "S01W001"].forEach((name) => write(`${name}.hgt`, new Int16Array(1201 ** 2)));
        expect(refusal("bake . -o out.tif")).toMatch(/No tile covers S01E000\.hgt\./);
        bake(". --allow-missing");
        expect(gdalInfo("out.tif")).toMatchObject({ size: [2401, 2401], bands: [{ noDataValue: -32768 }] });
        expect([...gdalValues("out.tif", "-srcwin 1200 2000 2 1")]).toEqual([0, -32768]);
    });

    it.each([
        [66, "", /No tile covers the area x 330 to 660, y -330 to 0/],
        [33.5, "", /b\.tif lies between the pixels of a\.tif/],
        [33, "-outsize 66 66", /b\.tif has pixels of 5 × -5, but a\.tif has 10 × -10/],
        [33, "-a_srs EPSG:32613", /b\.tif is in EPSG:32613, but a\.tif is in EPSG:32612/],
        [0, "", /a\.tif and b\.tif cover the same ground/],
    ])("refuses a second tile at column %d %s", (left, options, message) => {
        writeMapTile("a.tif", 0, 0);
        writeMapTile("b.tif", left, 0, ground, options);
        expect(refusal("bake a.tif b.tif -o out.tif")).toMatch(message);
    });
});
