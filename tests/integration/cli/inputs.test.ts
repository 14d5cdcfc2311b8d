// Inputs of `bake` that could be misread, or lost.
import fs from "node:fs";
import { describe, expect, it } from "@jest/globals";
import { zipSync } from "fflate";
import { describeWithGdal, grid, hills, mismatch, useCommandLine } from "../../support/cli.js";
import { pngOf, terrarium } from "../../support/fixtures.js";
import { dataFolder, describeWithData } from "../../support/realData.js";

const { at, write, bake, info, refusal, gdalInfo, gdalValues, gdalWrite } = useCommandLine();

describe("bake --force", () => {
    it.each([
        ["lies in the folder that is baked", "tiles -o tiles/a_x1_y0.png"],
        ["is named through a link to its folder", "tiles/a_x1_y0.png -o linked/a_x1_y0.png"],
        ["is read through a link to it", "link.png -o tiles/a_x1_y0.png"],
        ["is the zip of the tiles", "tiles.zip -o tiles.zip"],
    ])("refuses to write over an input that %s", (_, words) => {
        const tile = pngOf(4, 4, () => 9);
        const zip = zipSync({ "a_x0_y0.png": tile, "a_x1_y0.png": tile });
        fs.mkdirSync(at("tiles"));
        ["a_x0_y0.png", "a_x1_y0.png"].forEach((name) => write(`tiles/${name}`, tile));
        write("tiles.zip", zip);
        fs.symlinkSync("tiles", at("linked"));
        fs.symlinkSync("tiles/a_x1_y0.png", at("link.png"));
        expect(refusal("bake -qf", words)).toMatch(/It is also an input/);
        expect(["link.png", "tiles.zip"].map((name) => [...fs.readFileSync(at(name))])).toEqual([[...tile], [...zip]]);
    });
});

describe("bake of colours that are heights", () => {
    const digits = (value) => [(value >> 16) & 255, (value >> 8) & 255, value & 255];

    it.each([
        ["terrarium", (x, y) => terrarium(9 * hills(x, y))],
        ["terrarium", (x, y) => terrarium(3 + hills(x, y) / 64)],
        ["terrain-rgb", (x, y) => digits(100_000 + 31 * hills(x, y))],
        ["gsi", (x, y) => digits(210 * hills(x, y) - 5000)],
    ])("refuses %s until it is told what they are", (encoding, colorAt) => {
        write("in.png", pngOf(64, 64, colorAt));
        expect(refusal("bake -qo out.tif in.png")).toMatch(new RegExp(`Pass --encoding .*${encoding}.*, or --imagery`));
        bake("in.png --imagery");
        expect(info("out.tif").bands).toBe(3);
        bake("in.png --encoding", encoding);
        expect(info("out.tif").max).toBeCloseTo(info("in.png --encoding", encoding).max, 3);
    });

    describeWithData("in real files", () => {
        const filesIn = (folder) =>
            fs
                .readdirSync(`${dataFolder}/${folder}`, { recursive: true })
                .flatMap((name) => (/\.(png|jpg|webp)$/.test(name) ? `${dataFolder}/${folder}/${name}` : []));

        it.each(["terrarium", "terrain-rgb"])("knows %s", (encoding) => {
            for (const file of filesIn(encoding).slice(0, 3)) {
                expect(refusal("bake -qo out.tif", [file])).toMatch(new RegExp(`--encoding .*${encoding}`));
            }
        });

        it("lets photographs pass", () => {
            expect(filesIn("materials").map((file) => bake([file]))).toContain("");
        });
    });
});

describeWithGdal("bake of tiles in degrees", () => {
    const writeTile = (name, width, corners, valueAt) =>
        gdalWrite(name, { width, height: 5 }, valueAt, `-a_srs EPSG:4326 -a_ullr ${corners.join(" ")}`);

    it("takes them from a zip, a tree of folders or a glob, with their side files", () => {
        const entries = [0, 1].flatMap((index) => [
            [`set/${index}.png`, pngOf(4, 4, (x) => 4 * index + x)],
            [`set/${index}.pgw`, Buffer.from(`0.01 0 0 -0.01 ${7.005 + 0.04 * index} 45.995`)],
        ]);
        write("in.zip", zipSync(Object.fromEntries(entries)));
        fs.mkdirSync(at("all/set"), { recursive: true });
        entries.forEach(([name, bytes]) => write(`all/${name}`, bytes));
        write(
            "all/set/thumbnail.png",
            pngOf(2, 2, () => 0),
        );
        for (const inputs of [entries.map(([name]) => `all/${name}`), ["all"]]) {
            bake(inputs);
            expect(info("out.tif").width).toBe(8);
        }
        bake("in.zip");
        expect([...gdalValues("out.tif").slice(0, 8)]).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
        expect(info("out.tif").origin).toEqual([expect.closeTo(7, 9), expect.closeTo(46, 9)]);
    });

    it("joins them across the date line", () => {
        [-179, 179, -180].forEach((west) =>
            writeTile(`at${west}.tif`, 4, [west, 1, west + 1, 0], (x) => 4 * ((west + 181) % 360) + x),
        );
        bake(".");
        expect([...gdalValues("out.tif").slice(0, 12)]).toEqual([...Array(12).keys()]);
        expect(gdalInfo("out.tif").geoTransform.slice(0, 2)).toEqual([179, 0.25]);
    });

    it.each([
        ["areas", 0, 0],
        ["points, as Copernicus has", 0.5, 0],
        ["points on both edges, as SRTM has", 0.5, 1],
    ])("widens those with fewer columns of %s", (_, inset, extra) => {
        // Each value is the longitude of its sample, in 144ths of a degree.
        for (const [west, north, columns] of [
            [7, 50, 12],
            [8, 50, 12],
            [7, 51, 8],
            [8, 51, 8],
        ]) {
            const corners = [west - inset / columns, north, west + (columns + extra - inset) / columns, north - 1];
            writeTile(
                `${west}-${north}.tif`,
                columns + extra,
                corners,
                (x) => 144 * (west + (x + 0.5 - inset) / columns),
            );
        }
        bake(".");
        const [values, width] = [gdalValues("out.tif"), 24 + extra];
        const longitudes = grid(Float64Array, width, 5, (x) => 144 * (7 + (x + 0.5 - inset) / 12));
        expect(mismatch(values.subarray(5 * width), longitudes)).toBe(0);
        // No sample comes from further than half a coarse column away.
        expect(mismatch(values.subarray(0, 5 * width), longitudes)).toBeLessThanOrEqual(9);
    });
});
