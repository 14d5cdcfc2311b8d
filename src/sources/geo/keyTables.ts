// The current EPSG tables, for the codes that `projections.ts` lacks and for systems that keys spell out.
import { toProj4 } from "geotiff-geokeys-to-proj4";
import type { GeoKeys } from "./mapSystem.js";

const obliqueMercator = (keys: GeoKeys): string =>
    `+lonc=${keys.ProjCenterLongGeoKey} +alpha=${keys.ProjAzimuthAngleGeoKey} +gamma=${keys.ProjRectifiedGridAngleGeoKey ?? keys.ProjAzimuthAngleGeoKey}`;

/** The methods, by their codes, whose parameters the tables get wrong or leave out. Later parameters win. */
const corrections: Record<number, ((keys: GeoKeys) => string) | undefined> = {
    3: (keys) => `${obliqueMercator(keys)} +no_uoff`,
    7: (keys) => `+lat_ts=${keys.ProjStdParallel1GeoKey ?? 0}`,
    15({ ProjNatOriginLatGeoKey: latitude = 90, ProjStraightVertPoleLongGeoKey: pole, ProjNatOriginLongGeoKey: own }) {
        const trueScale = Math.abs(latitude) < 90 ? ` +lat_ts=${latitude}` : "";
        return `+lat_0=${latitude < 0 ? -90 : 90} +lon_0=${pole ?? own ?? 0}${trueScale}`;
    },
    17: (keys) => `+lat_ts=${keys.ProjStdParallel1GeoKey ?? 0}`,
    27: () => "+axis=wsu",
    9815: (keys) => (Math.abs(keys.ProjAzimuthAngleGeoKey! - 90) < 1e-9 ? "+proj=somerc" : obliqueMercator(keys)),
};
/** Those that agree with PROJ as they are. */
const soundMethods = [1, 8, 9, 10, 11, 12, 13, 14, 16, 18, 19, 21, 22, 23, 24, 28];

/** A PROJ string, or null where the keys name a code or a method that is not known. */
export function definitionOfKeys(keys: GeoKeys): string | null {
    const method = keys.ProjCoordTransGeoKey;
    const horizontal = Object.fromEntries(Object.entries(keys).filter(([name]) => !name.startsWith("Vertical")));
    const { proj4, errors } = toProj4(method === 9815 ? { ...horizontal, ProjCoordTransGeoKey: 3 } : horizontal);
    const isKnown = !method || soundMethods.includes(method) || method in corrections;
    if (
        !isKnown ||
        errors.CRSNotSupported ||
        errors.conversionNotSupported ||
        errors.coordinateTransformationNotSupported
    ) {
        return null;
    }
    // The order of the axes is nothing to a raster.
    return `${proj4.replace(/\+axis=(\w+)/, (_, axes) => (axes === "ws" ? "+axis=wsu" : ""))} ${corrections[method!]?.(keys) ?? ""}`;
}

/** Metres in the unit of a vertical system, which are below 0 where it is one of depths. */
export function heightUnitOf({ VerticalCSTypeGeoKey, VerticalUnitsGeoKey }: GeoKeys): number {
    const [ofSystem, ofUnit] = [{ VerticalCSTypeGeoKey }, { VerticalUnitsGeoKey }].map(
        (key) => toProj4({ GeographicTypeGeoKey: 4326, ...key }).conversionParameters.z || 1,
    );
    return VerticalUnitsGeoKey ? Math.sign(ofSystem) * ofUnit : ofSystem;
}
