import { Box } from "../box.js";
import { HeightCell, type HeightQuery } from "../heightQuery.js";
import type { LayerCover } from "../layers/layerCover.js";
import type { Mapping, MapPoint } from "../mapping.js";
import type { Source } from "../source.js";
import { HeightsInput, type DensityInput } from "./inputs.js";
import { levelOf, samplesAround, type INeed } from "./needs.js";
import type { CompleteRules } from "./rules.js";

/** The layers that a scatter stands on. */
export interface ILayerChoice {
    readonly cover: LayerCover;
    readonly mask: number;
}

/** All that a scatter's rules are held against, at one time. */
export interface IGroundOptions {
    readonly query: HeightQuery;
    readonly mapping: Mapping;
    /** Where instances may stand, in samples of level 0: all of a flat source, or each face of a planet. */
    readonly faces: readonly Box[];
    readonly layers: ILayerChoice | null;
    readonly density: DensityInput | null;
    /** Says whether a source's finest level is cheap enough to be read at any distance. */
    isCheap(source: Source): boolean;
}

/** The most heights that are read at once. */
const mostSamples = 80 ** 2;

const area = new Box();

/** Holds the ground under a point against a scatter's rules. */
export class Ground {
    public readonly needs: readonly INeed[];
    /** Of the last point, in the level axes, with a y of 1. */
    public readonly normal = { x: 0, y: 1, z: 0 };

    private readonly heights: HeightsInput;
    private readonly heightsNeed: INeed;
    private readonly layersNeed: INeed | null;
    private readonly densityNeed: INeed | null;
    private readonly cell = new HeightCell();
    /** The heights that `readAhead` has read. */
    private readonly box = new Box();
    private readonly samples = new Float32Array(mostSamples);
    private boxLevel = 0;

    public constructor(
        private readonly rules: CompleteRules,
        public readonly options: IGroundOptions,
    ) {
        const { query, mapping, layers, density, isCheap } = options;
        const { height, slope } = rules;
        const isLimited = [...height, mapping.seaLevel].some(Number.isFinite) || slope[0] > 0 || slope[1] < 90;
        const decides = isLimited || !!layers?.cover.hasRules;
        this.heights = new HeightsInput(query.source);
        this.heightsNeed = { input: this.heights, isWhole: isCheap(query.source), decides, margin: 0 };
        const usual = { decides: true, margin: 0 };
        this.layersNeed = layers && { input: layers.cover, isWhole: layers.cover.maps.every(isCheap), ...usual };
        this.densityNeed = density && { input: density, isWhole: isCheap(density.map.source), ...usual };
        this.needs = [this.heightsNeed, this.layersNeed, this.densityNeed].filter((need) => !!need);
    }

    /** Reads an area's heights, which are at hand, at once, if that takes fewer than so many points would. */
    public readAhead(around: Box, level: number, points: number): void {
        const { box } = this;
        this.boxLevel = levelOf(this.heightsNeed, level);
        const { cellCount } = this.heights.samplesToRef(this.boxLevel, samplesAround(around, 0, area), box);
        if (cellCount > 0 && cellCount <= Math.min(4 * points, mostSamples)) {
            area.copyFrom(box);
            // The read may throw.
            box.clear();
            this.options.query.source.read(this.boxLevel, area, this.samples);
            box.copyFrom(area);
        } else {
            box.clear();
        }
    }

    /** Forgets what `readAhead` has read. */
    public forget(): void {
        this.box.clear();
    }

    /** Gives a point its height, and says whether there is ground. Where `level` is not at hand, a coarser one serves. */
    public dropInPlace(point: MapPoint, level: number): boolean {
        const { query, mapping, faces } = this.options;
        let isOnFace = false;
        for (let face = 0; face < faces.length; face++) {
            isOnFace ||= isIn(faces[face], point);
        }
        if (!isOnFace || query.isInHole(point) || !this.readCell(point, levelOf(this.heightsNeed, level))) {
            return false;
        }
        mapping.normalToRef(this.cell, this.cell.dropInPlace(point), this.normal);
        return true;
    }

    /** Gives a point its height, and says how well the ground there suits, from 0 to 1. */
    public shareAt(point: MapPoint, level: number): number {
        const { rules, normal } = this;
        const { query, mapping, layers, density } = this.options;
        if (!this.dropInPlace(point, level)) {
            return 0;
        }
        const height = point[2];
        const slope = Math.atan(Math.sqrt(normal.x * normal.x + normal.z * normal.z)) * (180 / Math.PI);
        if (
            height < Math.max(rules.height[0], mapping.seaLevel) ||
            height > rules.height[1] ||
            slope < rules.slope[0] ||
            slope > rules.slope[1] ||
            query.source.isKeptClear(point)
        ) {
            return 0;
        }
        let share = mapping.areaAt?.(point) ?? 1;
        if (density) {
            share *= density.shareAt(levelOf(this.densityNeed!, level), point);
        }
        if (layers && share > 0) {
            const { cover, mask } = layers;
            const mapLevel = levelOf(this.layersNeed!, level);
            // Paint is all in memory, so it is read at its finest however far away it is.
            share *= cover.shareAt(cover.finestLevel, point[0], point[1], height, slope, mask, mapLevel);
        }
        return share;
    }

    private readCell(point: MapPoint, level: number): boolean {
        const { cell, box, samples } = this;
        const { query } = this.options;
        const { min } = query.cellToRef(point, (cell.level = level), cell.box);
        if (level === this.boxLevel && box.contains(cell.box)) {
            const width = box.size(0) | 0;
            const at = ((min[1] - box.min[1]) * width + min[0] - box.min[0]) | 0;
            for (let corner = 0; corner < 4; corner++) {
                cell.corners[corner] = samples[at + (corner & 1) + (corner >> 1) * width];
            }
            return true;
        }
        return query.source.readCell(level, cell.box, cell.corners) || query.readCellToRef(point, level + 1, cell);
    }
}

/** How many times as many samples a way can span as `scale` gives it: a cube's cells shrink to two thirds, and low ground further. */
export const stretchOf = ({ curvature }: Mapping): number => (curvature ? 1.65 : 1);

export function isIn({ min, max }: Box, point: MapPoint): boolean {
    return point[0] >= min[0] && point[0] < max[0] && point[1] >= min[1] && point[1] < max[1];
}
