import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { beforeEach, describe, expect, it } from "@jest/globals";
import { command, grid, hills, useCommandLine } from "../../support/cli.js";

const { at, bake, run, info, write, list, refusal } = useCommandLine();

describe("bake's output", () => {
    beforeEach(() => write("in.r16", grid(Uint16Array, 600, 600, hills)));

    it("shows progress, says what it wrote, and leaves nothing else", () => {
        const { stdout, stderr } = run("bake in.r16 -o maps/out.tif");
        expect(stderr).toMatch(/ 0%\n(.*\n){4}.* 50%\n(.*\n){4}.* 100%\n$/);
        expect(stdout).toMatch(/^Wrote maps\/out\.tif: 600 × 600, uint16, 2 overviews/);
        expect(fs.readdirSync(at("maps"))).toEqual(["out.tif"]);
    });

    it("is overwritten only with --force", () => {
        write("out.tif", "precious");
        expect(refusal("bake in.r16 -o out.tif")).toMatch(/out\.tif: It exists already\. Pass --force/);
        expect(fs.readFileSync(at("out.tif"), "utf8")).toBe("precious");
        run("bake in.r16 -o out.tif --force");
        expect(info("out.tif").width).toBe(600);
    });

    it("stays as it was when the input turns out to be truncated", () => {
        bake("in.r16");
        const whole = fs.readFileSync(at("out.tif"));
        write("cut.tif", whole.subarray(0, -500));
        expect(refusal("bake cut.tif -qfo out.tif")).toMatch(/^cut\.tif: The file is truncated/);
        expect(fs.readFileSync(at("out.tif")).equals(whole)).toBe(true);
        expect(list()).toEqual(["cut.tif", "in.r16", "out.tif"]);
    });

    it.each(["SIGINT", "SIGKILL"])("is not there after %s", async (signal) => {
        fs.truncateSync(at("in.r16"), 2 * 20_000 ** 2);
        const child = spawn(process.execPath, [command, "bake", at("in.r16"), "-o", at("out.tif")]);
        await once(child.stderr, "data");
        child.kill(signal);
        expect(await once(child, "exit")).toEqual([null, signal]);
        expect(list()).toEqual(["in.r16"]);
    });

    it.each([
        ["in.r16", /bake needs an input and an output/],
        ["in.r16 -fo ./in.r16", /It is also an input/],
        ["in.r16 -o out.tif --max-height 1e40", /beyond ±10\^30.*--max-height/],
        ["in.r16 -o out.tif --min-height -1e31", /beyond ±10\^30/],
        ["in.r16 -o out.tif --spacing 1e308", /could not be opened.*--spacing/],
        ["in.r16 -fo in.prj", /name of a side file/],
        ["in.r16 -fo .", /Give -o the name of a file/],
        ["in.r16 -o out.tif --spacing 0", /--spacing must be a number above 0/],
        ["in.r16 -o out.tif --max-height 1,500", /--max-height must be written with a decimal point or none/],
        ["in.r16 -o out.tif --max-height 5km", /--max-height must be a number/],
        ["in.r16 -o out.tif --min-height 9 --max-height 3", /--max-height must be above 9/],
        ["in.r16 -o out.tif --no-data -1", /--no-data must be a value that uint16 can hold/],
        [
            "in.r16 -o out.tif --sample-type int16 --max-height 9",
            /metres already\. Leave --min-height and --max-height/,
        ],
    ])("is refused for `bake %s`", (words, message) => {
        expect(refusal("bake", words)).toMatch(message);
        expect(list()).toEqual(["in.r16"]);
    });
});
