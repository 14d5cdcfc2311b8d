import type { ClipmapTerrain, IClipmapSource, IFileSource, IGroundBounds } from "babylon-clipmaps";
import type { FileOptions } from "../shared/heights.js";

/** The scaling that makes a heightmap look like land, and what to tell the user of it. */
export interface IProportions {
    outward: number;
    upward: number;
    note: string;
    /** The options that would say what is true. */
    cures: string[];
}

/** Values that span less or more than this are not taken for metres. */
const believableRelief = [50, 9000];
const fittedRelief = 2000;
/** Of mountains, as rise over run. */
const meanSlope = 0.3;
const fewestWidthsPerRelief = 6;
/** Wider maps are continents or planets, on which mountains would not show. */
const widestTrueToScale = 2e6;
const widthsPerReliefOfPlanets = 80;

const rounded = (value: number): number => Number(value.toPrecision(2));

/** @param bounds of the terrain before any scaling */
export async function findProportionsAsync(
    terrain: ClipmapTerrain,
    data: IClipmapSource,
    options: FileOptions,
    bounds: IGroundBounds,
): Promise<IProportions> {
    const { x, y: relief, z } = bounds.max.subtract(bounds.min);
    const width = Math.max(x, z);
    const hasWidth = (data as IFileSource).georeference || data.spacing.x !== 1 || options.spacing;
    if (!hasWidth && relief > 0) {
        const isMetres = options.maxHeight || (relief >= believableRelief[0] && relief <= believableRelief[1]);
        const upward = isMetres ? 1 : rounded(fittedRelief / relief);
        const stretch = Math.max(
            (await slopeOfAsync(terrain, bounds)) / meanSlope,
            (fewestWidthsPerRelief * relief) / width,
        );
        const outward = rounded(upward * stretch);
        const note = `It has no units, so samples are put ${outward} m apart${isMetres ? "" : `, and heights × ${upward}`}.`;
        return { outward, upward, note, cures: ["spacing", "minHeight", "maxHeight"] };
    }
    if (relief > Math.max(width, believableRelief[0]) && !options.maxHeight) {
        const upward = rounded(width / relief / fewestWidthsPerRelief);
        const note = `It is higher than it is wide, so heights are shown × ${upward}. Give its maxHeight, in metres.`;
        return { outward: 1, upward, note, cures: ["spacing", "minHeight", "maxHeight"] };
    }
    const isPlanet = width > widestTrueToScale && relief > believableRelief[0];
    const upward = isPlanet ? Math.max(Math.round(width / relief / widthsPerReliefOfPlanets), 1) : 1;
    return { outward: 1, upward, note: upward > 1 ? `Heights are shown × ${upward}.` : "", cures: [] };
}

/** The mean steepness of the finest triangles, at places that line up with no pattern of the ground's. */
async function slopeOfAsync(terrain: ClipmapTerrain, { min, max }: IGroundBounds): Promise<number> {
    const probes = Array.from({ length: 128 }, (_, at) => {
        const [u, v] = [(at + 0.5) / 128, (0.3 + at * 0.618034) % 1];
        return terrain.getNormalAtCoordinatesAsync(min.x + u * (max.x - min.x), min.z + v * (max.z - min.z));
    });
    const slopes = (await Promise.all(probes)).map((normal) => Math.hypot(normal!.x, normal!.z) / normal!.y);
    return slopes.reduce((sum, slope) => sum + slope) / slopes.length;
}
