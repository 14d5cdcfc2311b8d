import { withoutUrls } from "../../../core/checks.js";
import { decodeText } from "../../formats/sniff.js";
import { indexFeatures, type IIndexedFeatures } from "../features/indexFeatures.js";
import { GeoJsonReader, type CoordinateSystem } from "./geoJsonReader.js";

export interface IParsedGeoJson extends IIndexedFeatures {
    readonly system: CoordinateSystem;
    /** The features' records as lines of JSON, each an array. As objects they would all be cloned in one long task. */
    readonly records: Uint8Array;
}

const lineLength = 2 ** 16;

export function parseGeoJson({ bytes, system }: { bytes: Uint8Array; system?: CoordinateSystem }): IParsedGeoJson {
    const reader = new GeoJsonReader(parse(bytes), system);
    const lines: string[] = [];
    for (let index = 0, line = ""; index < reader.count; index++) {
        line += `,${JSON.stringify(reader.read(index))}`;
        if (line.length > lineLength || index === reader.count - 1) {
            lines.push(`[${line.slice(1)}]\n`);
            line = "";
        }
    }
    const records = new TextEncoder().encode(lines.join(""));
    return { ...indexFeatures(reader.packer.finish()), system: reader.system, records };
}

function parse(bytes: Uint8Array): unknown {
    try {
        return JSON.parse(decodeText(bytes, { fatal: true }));
    } catch (error) {
        const convert = "Convert it with `ogr2ogr out.geojson FILE`.";
        const start = decodeText(bytes.subarray(0, 2 ** 16)).trim();
        const faults: [boolean, string][] = [
            [!start, "It is empty."],
            [/^<(!doctype )?html/i.test(start), "It is a web page, not GeoJSON. Check the address."],
            [start.startsWith("<"), `It is XML, such as KML or GPX, and not GeoJSON. ${convert}`],
            [/^\W?\{.*\}\s*\n\W?\{/.test(start), `It has a JSON text on each line, and not one in all. ${convert}`],
            [!/^[[{]/.test(start), `It is not GeoJSON, which starts with "{". ${convert}`],
            [(error as Error).name === "TypeError", "Its text is not in UTF-8. Save it again with that encoding."],
            [true, `Its JSON is damaged or cut short (${withoutUrls((error as Error).message).replace(/\s+/g, " ")}).`],
        ];
        throw new Error(faults.find(([isSo]) => isSo)![1], { cause: error });
    }
}
