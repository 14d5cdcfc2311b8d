// The current EPSG tables, for the codes that `projections.ts` lacks and for systems that keys spell out.
import { toProj4 } from "geotiff-geokeys-to-proj4";
import type { GeoKeys } from "./readSystem.js";

/** A PROJ string, or null where the keys name a code or a method that is not known. */
export function definitionOfKeys(keys: GeoKeys): string | null {
    const horizontal = Object.entries(keys).filter(([name]) => !name.startsWith("Vertical"));
    const { proj4, errors } = toProj4(Object.fromEntries(horizontal));
    return errors.CRSNotSupported || errors.conversionNotSupported || errors.coordinateTransformationNotSupported
        ? null
        : proj4;
}

/** Metres in the unit of a vertical system. Files often name one of depths and hold heights, so its sign is left out. */
export function heightUnitOf({ VerticalCSTypeGeoKey, VerticalUnitsGeoKey }: GeoKeys): number {
    const vertical = VerticalUnitsGeoKey ? { VerticalUnitsGeoKey } : { VerticalCSTypeGeoKey };
    return Math.abs(toProj4({ GeographicTypeGeoKey: 4326, ...vertical }).conversionParameters.z) || 1;
}
