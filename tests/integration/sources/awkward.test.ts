// Inputs with traits that users of other engines have reported. cases.json says how each is opened, and what is right.
import fs from "node:fs";
import path from "node:path";
import { expect, it } from "@jest/globals";
import { alignSource } from "../../../src/sources/geo/align.js";
import { OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { useCommandLine } from "../../support/cli.js";
import { sendRange, serveAsync } from "../../support/fixtures.js";
import { dataFolder, describeWithData } from "../../support/realData.js";
import { sampleAtAsync } from "../../support/sources.js";

const folder = path.resolve(dataFolder, "awkward");
const list = path.join(folder, "cases.json");
const listed = fs.existsSync(list) ? JSON.parse(fs.readFileSync(list, "utf8")) : [{}];
const cases = listed.cases ?? listed;

/** What a user would set after reading the refusal. */
const cures = { "raw-be-island": { bigEndian: true }, gsi: { encoding: "gsi" } };
const unread = ["dted", "usgs-dem"];

describeWithData("awkward inputs", () => {
    const cli = useCommandLine();

    it.each(cases)("$trait", async ({ id, input, open, expected, refusalMustName }) => {
        const server = await serveAsync((request, response) => {
            const file = path.join(folder, request.url);
            return fs.existsSync(file)
                ? sendRange(request, response, fs.readFileSync(file))
                : response.writeHead(404).end();
        });
        try {
            if (open.api === "bake") {
                cli.bake([path.join(folder, input)]);
            }
            const where = open.api === "bake" ? cli.at("out.tif") : `${server.url}/${open.url ?? input}`;
            const openAsync = open.api === "imagery" ? OpenImageryAsync : OpenHeightsAsync;
            if (id in cures || unread.includes(id)) {
                await expect(openAsync(where, open.options)).rejects.toThrow(new RegExp(refusalMustName));
            }
            if (unread.includes(id)) {
                return;
            }
            const own = await openAsync(where, { ...open.options, ...cures[id] });
            const heights = open.heights && (await OpenHeightsAsync(path.join(folder, open.heights)));
            const source = heights ? alignSource(own, heights) : own;
            const { georeference } = heights || own;

            expect([own.width, own.height]).toEqual([expected.width ?? own.width, expected.height ?? own.height]);
            expect([own.spacing.x, own.spacing.z]).toEqual(
                (expected.spacing ?? Object.values(own.spacing)).map((each) => expect.closeTo(each, 6)),
            );
            for (const { col, row, map, lonLat, value } of expected.points) {
                const { placement, spacing, height } = source;
                const { x, z } = map
                    ? georeference.mapToWorld(...map)
                    : lonLat
                      ? georeference.lonLatToWorld(...lonLat)
                      : { x: placement.x + col * spacing.x, z: placement.z + (height - 1 - row) * spacing.z };
                const found = await sampleAtAsync(source, x, z);
                [value]
                    .flat()
                    .forEach((wanted, band) =>
                        expect(Math.abs(found[band] - wanted)).toBeLessThanOrEqual(expected.tolerance),
                    );
            }
        } finally {
            server.close();
        }
    });
});
