import { importAsync } from "../async.js";
import { mercatorCodes, metresIn, otherBody, plainDegreeCodes, type GeoKeys, type IMapSystem } from "./mapSystem.js";
import { radians } from "./mercator.js";

/** A coordinate system, and the metres in the unit of height that it names, if it names one: below 0 for depths. */
export interface IReadSystem {
    readonly system: IMapSystem | null;
    readonly heightUnit?: number;
}

const userDefined = 32767;
const grad = 9105;
/** Metres in a unit of length, by its EPSG code: the metre, the foot, the US survey foot and the kilometre. */
const metresPer: Record<number, number | undefined> = { 9001: 1, 9002: 0.3048, 9003: 1200 / 3937, 9036: 1000 };

// These are large, so a file in WGS 84's degrees or Web Mercator loads none of them.
const projections = (): Promise<typeof import("./projections.js")> =>
    importAsync(() => import(/* webpackChunkName: "projections" */ "./projections.js"));
const keyTables = (): Promise<typeof import("./keyTables.js")> =>
    importAsync(() => import(/* webpackChunkName: "geokeys" */ "./keyTables.js"));
const esriCodes = async (): Promise<Record<"codes" | "bases", Record<string, number | undefined>>> =>
    (await importAsync(() => import(/* webpackChunkName: "esri" */ "./generated/esriCodes.js"))).default;

const codeOf = (key: number | undefined): number | null => (key && key !== userDefined ? key : null);

export async function systemOfKeysAsync(keys: GeoKeys): Promise<IReadSystem> {
    const vertical = codeOf(keys.VerticalCSTypeGeoKey);
    const heightUnit =
        vertical || (codeOf(keys.VerticalUnitsGeoKey) && !metresPer[keys.VerticalUnitsGeoKey!])
            ? (await keyTables()).heightUnitOf(keys)
            : metresPer[keys.VerticalUnitsGeoKey!];
    const isDegrees =
        keys.GTModelTypeGeoKey === 2 ||
        (keys.GTModelTypeGeoKey !== 1 && !!keys.GeographicTypeGeoKey && !keys.ProjectedCSTypeGeoKey);
    const epsg = codeOf(isDegrees ? keys.GeographicTypeGeoKey : keys.ProjectedCSTypeGeoKey);
    // ArcGIS and GDAL spell out here what the keys cannot say.
    const [, wkt] = /ESRI PE String = (.*)/s.exec(`${keys.PCSCitationGeoKey ?? keys.GTCitationGeoKey}`) ?? [];
    if (wkt && (!epsg || (isDegrees && keys.GTModelTypeGeoKey !== 2))) {
        const spelt = await systemOfWktAsync(wkt);
        return { system: spelt.system, heightUnit: heightUnit ?? spelt.heightUnit };
    }
    const unit = isDegrees
        ? { [grad]: 0.9 }[keys.GeogAngularUnitsGeoKey!]
        : (metresPer[keys.ProjLinearUnitsGeoKey!] ?? keys.ProjLinearUnitSizeGeoKey);
    if (epsg) {
        return { system: await systemOfCodeAsync(epsg, isDegrees, unit), heightUnit };
    }
    const radius = keys.GeogSemiMajorAxisGeoKey ?? 0;
    const flattening = 1 / (keys.GeogInvFlatteningGeoKey || Infinity);
    const body = otherBody(radius, keys.GeogSemiMinorAxisGeoKey ?? radius * (1 - flattening));
    if (isDegrees) {
        return { system: { epsg, metresPerUnit: null, body }, heightUnit };
    }
    if (!keys.ProjCoordTransGeoKey && !codeOf(keys.ProjectionGeoKey)) {
        return { system: unit ? { epsg, metresPerUnit: unit, body } : null, heightUnit };
    }
    const [{ definitionOfKeys }, { systemOf }] = await Promise.all([keyTables(), projections()]);
    const known = systemOf(definitionOfKeys(keys), { unit, base: codeOf(keys.GeographicTypeGeoKey) });
    return { system: { metresPerUnit: unit ?? 1, body, ...known, epsg }, heightUnit };
}

/** @param unit Metres or degrees in a unit of the map, where the file overrides the code's own. */
export async function systemOfCodeAsync(epsg: number, isDegrees: boolean, unit?: number): Promise<IMapSystem> {
    const plain = { epsg, metresPerUnit: isDegrees ? null : (unit ?? 1) };
    if (plainDegreeCodes.includes(epsg) || mercatorCodes.includes(epsg)) {
        return plain;
    }
    const { definitionOfCode, systemOf } = await projections();
    const key = isDegrees ? "GeographicTypeGeoKey" : "ProjectedCSTypeGeoKey";
    const definition = definitionOfCode(epsg) ?? (await keyTables()).definitionOfKeys({ [key]: epsg });
    const base = isDegrees ? epsg : /towgs84|datum/.test(`${definition}`) ? null : (await esriCodes()).bases[epsg];
    return { ...plain, ...systemOf(definition, { epsg, unit, base }) };
}

/** The system in a `.prj` file: WKT of any version, or the lines that Arc/Info wrote. Null if it is neither. */
export async function systemOfTextAsync(text: string): Promise<IReadSystem | null> {
    return /^\s*[A-Z_]+\s*\[/i.test(text)
        ? systemOfWktAsync(text)
        : /^\s*projection\s/im.test(text)
          ? ofArc(text)
          : null;
}

async function systemOfWktAsync(text: string): Promise<IReadSystem> {
    const vertical = nodeOf(text, /\bVERT(_?CS|CRS)\s*\[/i);
    const isDepth = /AXIS\s*\[[^\]]*,\s*down|"Direction"\s*,\s*-1/i.test(vertical ?? "");
    const heightUnit = vertical ? (isDepth ? -1 : 1) * (lastUnitOf(vertical) ?? 1) : undefined;
    const wkt = nodeOf(text, /\b(PROJ|GEOG|GEOD)(CS|CRS)\s*\[/i);
    if (!wkt) {
        const local = lastUnitOf(nodeOf(text, /\b(LOCAL_CS|ENGCRS)\s*\[/i) ?? "");
        return { system: local ? { epsg: null, metresPerUnit: local } : null, heightUnit };
    }
    const isDegrees = !/^PROJ/i.test(wkt);
    const size = lastUnitOf(wkt);
    const unit = isDegrees ? size && +(size / radians).toPrecision(9) : size;
    const [own, base] = await Promise.all([wkt, nodeOf(wkt, /GEOGCS\s*\[/i) ?? ""].map(codeOfWktAsync));
    const coded = own ? await systemOfCodeAsync(own, isDegrees, isDegrees ? unit : undefined) : null;
    // A name can be kept while its unit is changed.
    if (coded && (isDegrees || Math.abs(coded.metresPerUnit! / (unit ?? 1) - 1) < 1e-7)) {
        return { system: coded, heightUnit };
    }
    const known = (await projections()).systemOf(wkt, { unit, base });
    return { system: { epsg: null, metresPerUnit: isDegrees ? null : (unit ?? 1), wkt, ...known }, heightUnit };
}

function lastUnitOf(wkt: string): number | undefined {
    return Number([...wkt.matchAll(/UNIT\s*\[\s*"[^"]*"\s*,\s*([\d.e+-]+)/gi)].at(-1)?.[1]) || undefined;
}

async function codeOfWktAsync(wkt: string): Promise<number | null> {
    const [, code] = /\b(?:AUTHORITY|ID)\s*\[\s*"EPSG"\s*,\s*"?(\d+)"?\s*\]\s*\]$/i.exec(wkt) ?? [];
    const [, name] = /"([^"]*)"/.exec(wkt) ?? [];
    if (code || !name || /^(GCS_WGS_1984|WGS 84)$/.test(name)) {
        return code ? Number(code) : name ? 4326 : null;
    }
    const { codes } = await esriCodes();
    return Object.hasOwn(codes, name) ? codes[name]! : null;
}

/** The first node of WKT that starts as `start` does, up to its closing bracket. */
function nodeOf(text: string, start: RegExp): string | null {
    const from = text.search(start);
    let depth = 0;
    for (const { 0: token, index } of from < 0 ? [] : text.slice(from).matchAll(/"[^"]*"|[[\]]/g)) {
        depth += Number(token === "[") - Number(token === "]");
        if (depth === 0) {
            return text.slice(from, from + index + 1).replace(/\s*[\r\n]\s*/g, "");
        }
    }
    return null;
}

/** Of Arc/Info's projections only degrees and UTM are placed on the globe. Others keep their units. */
async function ofArc(text: string): Promise<IReadSystem> {
    const field = (name: string): string =>
        new RegExp(`^\\s*${name}\\s+(\\S+)`, "im").exec(text)?.[1].toUpperCase() ?? "";
    // Its feet are those of the US survey.
    const [unit, heightUnit] = [field("Units"), field("Zunits")].map((name) => metresIn(name.replace("FEET", "US$&")));
    const [degrees, firstZone] =
        { NAD83: [4269, 26900], NAD27: [4267, 26700], WGS84: [4326, 32600] }[field("Datum")] ?? [];
    if (field("Projection") === "GEOGRAPHIC") {
        return {
            system: degrees ? await systemOfCodeAsync(degrees, true) : { epsg: null, metresPerUnit: null },
            heightUnit,
        };
    }
    const zone = Number(field("Zone"));
    const isUtm = field("Projection") === "UTM" && firstZone && zone > 0 && zone <= (degrees === 4326 ? 60 : 22);
    const isSouth = Number(field("Yshift")) === 1e7;
    const system = isUtm && (await systemOfCodeAsync(firstZone + zone + (isSouth ? 100 : 0), false, unit));
    return { system: system || { epsg: null, metresPerUnit: unit ?? 1 }, heightUnit };
}
