import proj4 from "proj4";
import definitions from "proj4js-definitions";
import type { IProjection } from "../../core/georeference.js";
import { otherBody, type IMapSystem } from "./mapSystem.js";

type Definition = InstanceType<typeof proj4.Proj> & {
    projName: string;
    to_meter?: number;
    datum_params?: unknown[];
    a: number;
    b: number;
};

/** PROJ strings with their datums' shifts, which newer tables leave to grids. */
const byCode = new Map(definitions);
/** NAD27's shift also needs grids. This is its mean over the contiguous United States. */
const nad27Shift = "-8,160,176";
/** Codes that proj4 puts kilometres from where PROJ does. It is better to have no answer. */
const misplacedCodes = [2065, 3167, 5513, 8044, 8045, 8352, 8441, 29701, 29874];

export const definitionOfCode = (epsg: number): string | undefined => byCode.get(`EPSG:${epsg}`);

function shiftOf(base: number): string | undefined {
    const { datum_params: own } = new proj4.Proj(`+proj=longlat +datum=EPSG_${base}`) as Definition;
    return base === 4267 ? nad27Shift : (definitionOfCode(base)?.match(/\+towgs84=(\S+)/)?.[1] ?? own?.join());
}

function withShift(definition: string, base?: number | null): string {
    const shift = base && !/towgs84|\+datum=/i.test(definition) && shiftOf(base);
    if (definition.startsWith("+")) {
        const plain = definition.replace("+datum=NAD27", `+ellps=clrk66 +towgs84=${nad27Shift}`);
        return shift ? `${plain} +towgs84=${shift}` : plain;
    }
    return shift ? definition.replace(/SPHEROID\[[^\]]*\]\]?(?=\])/, `$&,TOWGS84[${shift}]`) : definition;
}

/** The methods of WKT whose parameters proj4 misreads, by their PROJ names. It has none right for Miller's. */
const respeltMethods: [RegExp, string][] = [
    [/^Mercator$/i, "merc"],
    [/^(Equidistant.Cylindrical|Equirectangular|Plate.Carree)$/i, "eqc"],
    [/^Stereographic_North_Pole$/i, "stere +lat_0=90"],
    [/^Miller/i, "unknown"],
];

function parse(definition: string): Definition {
    const own = new proj4.Proj(definition) as Definition;
    const { projName, a, b } = own;
    if (definition.startsWith("+")) {
        // Files are written with the sphere's formulas for the first, and the second knows its ellipsoid only by `rf`.
        const amendment = { eqc: `+a=${a} +b=${a} +nadgrids=@null`, somerc: `+rf=${a / (a - b)}` }[projName];
        const kept = projName === "eqc" ? definition.replace(/\+towgs84=\S+/, "") : definition;
        return amendment ? (new proj4.Proj(`${kept} ${amendment}`) as Definition) : own;
    }
    const [, method] = respeltMethods.find(([names]) => names.test(projName)) ?? [];
    const stated = (name: string): number =>
        Number(new RegExp(`"${name}"\\s*,([^\\]]+)`, "i").exec(definition)?.[1] ?? 0);
    const unit = own.to_meter ?? 1;
    const parameters = {
        ...{ a, b, to_meter: unit, towgs84: own.datum_params?.join() ?? "0,0,0" },
        lat_0: stated("latitude_of_origin"),
        lat_ts: stated("standard_parallel_1"),
        lon_0: stated("central_meridian"),
        x_0: stated("false_easting") * unit,
        y_0: stated("false_northing") * unit,
    };
    const words = Object.entries(parameters).flatMap(([name, value]) =>
        otherBody(a, b) && name === "towgs84" ? [] : `+${name}=${value}`,
    );
    return method && /^PROJCS/i.test(definition) ? parse(`${words.join(" ")} +proj=${method}`) : own;
}

/** What a file says of its system besides the definition. */
export interface IFileFacts {
    readonly epsg?: number;
    /** The EPSG code of the geographic system that the map is a projection of. */
    readonly base?: number | null;
    /** Metres or degrees in a unit of its coordinates, which overrides the definition's. */
    readonly unit?: number;
}

/** What a PROJ string or WKT says of a map. Null if it cannot be used. */
export function systemOf(definition: string | null, file: IFileFacts): Omit<IMapSystem, "epsg"> | null {
    let own: Definition;
    try {
        own = parse(withShift(definition!, file.base));
    } catch {
        return null;
    }
    const body = otherBody(own.a, own.b);
    const isDegrees = own.projName === "longlat";
    if (isDegrees && body) {
        return { metresPerUnit: null, body };
    }
    const converter = proj4(body ? new proj4.Proj(`+proj=longlat +a=${own.a} +b=${own.b}`) : "WGS84", own);
    const ownUnit = isDegrees ? 1 : (own.to_meter ?? 1);
    const unit = file.unit ?? ownUnit;
    const gain = (/South_Orientated/i.test(definition!) ? -unit : unit) / ownUnit;
    // A PROJ string names axes only where they point west or south. WKT names their order, which rasters ignore.
    const turnsAxes = /\+axis=(?!neu)/.test(definition!);
    const projection: IProjection = {
        forward: (point) =>
            converter
                .forward([...point], turnsAxes)
                .slice(0, 2)
                .map((value) => value / gain),
        inverse: (point) =>
            converter
                .inverse(
                    point.map((value) => value * gain),
                    turnsAxes,
                )
                .slice(0, 2),
    };
    return {
        ...(isDegrees ? { metresPerUnit: null, degreesPerUnit: unit } : { metresPerUnit: unit }),
        body,
        projection: misplacedCodes.includes(file.epsg!) ? undefined : projection,
    };
}
