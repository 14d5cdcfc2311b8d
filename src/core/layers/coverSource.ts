import type { Box } from "../box.js";
import { DerivedSource } from "../derivedSource.js";
import type { EditedHeights } from "../edits/editedHeights.js";
import { paintOf, type EditLayer } from "../edits/layerNames.js";
import { callAll } from "../listen.js";
import type { ILease, ILeaseListener, Samples } from "../source.js";
import { PaintInput, type SplatInput } from "./coverInput.js";
import { maxLayers } from "./rules.js";
import { SplinePaint } from "./splinePaint.js";

/**
 * A sample is two entries of 12 bits, the stronger lowest. An entry is a layer, and above it a share of 7 bits. At the edge
 * of a spline's paint a sample is negative, and has that layer lowest.
 */
export const coverBits = { entry: 12, layer: 5, wholeShare: 127 } as const;

/** The most that the edge of a spline's paint is steepened by. More would show the steps of its shares. */
export const mostSharpening = 16;

const mostRefinement = 6;

const channels = new Float64Array(4);
const shares = new Float64Array(maxLayers);
const paintShares = new Float64Array(maxLayers);
/** The layers that have a share. */
const present = new Int32Array(maxLayers);

/**
 * Splines laid over paint, over splat maps, reduced to the two strongest layers at each point. However many layers and maps there
 * are, the GPU then reads one number. It is a float, which keeps all its 24 bits. A splat map that is finer than
 * the heights gives it levels below theirs.
 */
export class CoverSource extends DerivedSource {
    private readonly paints: { layer: EditLayer; input: PaintInput }[];
    private readonly loadedPaints: PaintInput[] = [];
    private readonly splinePaint: SplinePaint;
    private hasSplines = false;
    private count = 0;

    public constructor(
        private readonly surface: EditedHeights,
        names: readonly string[],
        public readonly splats: readonly SplatInput[],
    ) {
        const levels = Math.min(Math.max(0, ...splats.map((splat) => splat.levelFor(1))), mostRefinement);
        // A sample has a part in the points up to its neighbours, but not in those.
        super(surface, { kind: "data", tileSize: 64 }, { levels, reach: 1 - 2 ** -levels });
        this.paints = names.map((name, layer) => ({ layer: paintOf(name), input: new PaintInput(layer) }));
        this.splinePaint = new SplinePaint(names);
    }

    /** Whether nothing lies over the rules, or ever has. */
    public override isBlank(): boolean {
        return this.splats.length === 0 && !this.surface.hasPaint;
    }

    public override get pendingTiles(): number {
        let count = 0;
        for (let index = 0; index < this.splats.length; index++) {
            count += this.splats[index].source.pendingTiles;
        }
        return count;
    }

    public override lease(level: number, listener?: ILeaseListener): ILease {
        const step = 2 ** (level - this.refinement.levels);
        const leases = this.splats.map((splat) => splat.source.lease(splat.levelFor(step), listener));
        return {
            hold: (points) => {
                for (let index = 0; index < leases.length; index++) {
                    const box = this.splats[index].aim(step, points);
                    const { min, max } = box;
                    leases[index].hold(box, Math.floor((min[0] + max[0]) / 2), Math.floor((min[1] + max[1]) / 2));
                }
            },
            release: () => leases.forEach((lease) => lease.release()),
        };
    }

    public override has(level: number, points: Box): boolean {
        for (let index = 0; index < this.splats.length; index++) {
            const splat = this.splats[index];
            if (
                !splat.aim(2 ** (level - this.refinement.levels), points).isEmpty &&
                !splat.source.has(splat.level, splat.box)
            ) {
                return false;
            }
        }
        return true;
    }

    /** @param mapLevel the level that splat maps are read for, if not that of the points and the paint */
    public override read(level: number, points: Box, target: Samples, mapLevel = level): void {
        const { levels } = this.refinement;
        if (this.isBlank() || !this.load(level - levels, points, mapLevel - levels)) {
            target.fill(0, 0, points.cellCount);
            return;
        }
        for (let y = points.min[1], at = 0; y < points.max[1]; y++) {
            for (let x = points.min[0]; x < points.max[0]; x++) {
                this.gather(x, y);
                target[at] = this.pack(this.hasSplines ? this.laySplines(at) : -1);
                at++;
            }
        }
    }

    /** The heights have no part in it. */
    public override onChange(listener: (box: Box) => void): () => void {
        const tell = (box: Box): void => listener(this.fromBase(box));
        const stops = this.splats.map((splat) => splat.source.onChange((box) => tell(splat.toHeights(box))));
        return callAll([this.surface.onPaint(tell), ...stops]);
    }

    public override dispose(): void {
        this.splats.forEach(({ source }) => source.dispose());
    }

    /** Reads all that has a part in some points, and says whether there is any. */
    private load(heightsLevel: number, points: Box, mapLevel: number): boolean {
        this.loadedPaints.length = 0;
        for (let index = 0; index < this.paints.length; index++) {
            const { layer, input } = this.paints[index];
            if (input.load(this.surface.layers, layer, heightsLevel, points)) {
                this.loadedPaints.push(input);
            }
        }
        for (let index = 0; index < this.splats.length; index++) {
            if (!this.splats[index].aim(2 ** heightsLevel, points, 2 ** mapLevel).isEmpty) {
                this.splats[index].load();
            }
        }
        this.hasSplines = this.splinePaint.load(this.surface.splines, heightsLevel, points);
        return this.hasSplines || this.loadedPaints.length + this.splats.length > 0;
    }

    /** Fills `shares` for one point. The maps share what the paint leaves, and together give at most all of that. */
    private gather(x: number, y: number): void {
        let mapped = 0;
        for (let index = 0; index < this.splats.length; index++) {
            const splat = this.splats[index];
            const { min, max } = splat.covered;
            if (x >= min[0] && x < max[0] && y >= min[1] && y < max[1]) {
                splat.sample(x, y, channels);
                for (let channel = 0; channel < 4; channel++) {
                    mapped += this.add(splat.layers[channel], channels[channel]);
                }
            }
        }
        let painted = 0;
        for (let index = 0; index < this.loadedPaints.length; index++) {
            this.loadedPaints[index].sample(x, y, channels);
            painted += paintShares[index] = Math.max(channels[0], 0);
        }
        const left = Math.max(1 - painted, 0) / Math.max(mapped, 1);
        for (let index = 0; index < this.count; index++) {
            shares[present[index]] *= left;
        }
        this.count = left > 0 ? this.count : 0;
        for (let index = 0; index < this.loadedPaints.length; index++) {
            this.add(this.loadedPaints[index].layers[0], paintShares[index]);
        }
    }

    /** Lays the splines' paint over `shares`, and returns the layer whose edge is to be sharpened there, or −1. */
    private laySplines(point: number): number {
        const { values } = this.splinePaint;
        let crisp = -1;
        for (let at = 6 * point + 3; at >= 6 * point; at -= 3) {
            const share = values[at + 1];
            if (share > 0) {
                for (let index = 0; index < this.count; index++) {
                    shares[present[index]] *= 1 - share;
                }
                this.count = share < 1 ? this.count : 0;
                this.add(values[at], share);
                crisp = share < 1 && values[at + 2] > 0 ? values[at] : -1;
            }
        }
        return crisp;
    }

    private add(layer: number, share: number): number {
        if (layer < 0 || !(share > 0)) {
            return 0;
        }
        if (shares[layer] === 0) {
            present[this.count++] = layer;
        }
        shares[layer] += share;
        return share;
    }

    /** Packs and clears `shares`. The two strongest layers take over the shares of the rest, but `crisp` keeps its own. */
    private pack(crisp: number): number {
        let first = Math.max(crisp, 0);
        let second = 0;
        let firstShare = crisp < 0 ? 0 : shares[crisp];
        let secondShare = 0;
        let total = 0;
        while (this.count > 0) {
            const layer = present[--this.count];
            const share = shares[layer];
            shares[layer] = 0;
            total += share;
            if (crisp < 0 && share > firstShare) {
                second = first;
                secondShare = firstShare;
                first = layer;
                firstShare = share;
            } else if (layer !== crisp && share > secondShare) {
                second = layer;
                secondShare = share;
            }
        }
        const both = Math.round(Math.min(total, 1) * coverBits.wholeShare);
        const rest = crisp < 0 ? secondShare / (firstShare + secondShare) : 1 - firstShare / total;
        const weaker = both && Math.round(both * rest);
        const entries =
            first | ((both - weaker) << coverBits.layer) | ((second | (weaker << coverBits.layer)) << coverBits.entry);
        return both && (crisp < 0 ? entries : -entries);
    }
}
