import { Box } from "../box.js";
import { toError } from "../checks.js";
import { fitBetween } from "../gridFit.js";
import { listen } from "../listen.js";
import {
    Source,
    type ChangeListener,
    type ILease,
    type ILeaseListener,
    type Samples,
    type SourceShape,
} from "../source.js";
import { linearToSrgb, srgbToLinear } from "../srgb.js";
import { LaidOverlay } from "./laidOverlay.js";
import { OverlayLease } from "./overlayLease.js";

export interface IShownOverlay {
    readonly source: Source;
    readonly opacity: number;
}

/** Where a tile has failed, an overlay is drawn in squares of this side, each from the finest level that it has. */
const patchSide = 32;
const mostLevels = 40;

const patch = new Box();
let room = new Float32Array(0);

/** For each alpha and sRGB byte, the byte whose light is that much less. */
const dimmed = Uint8Array.from({ length: 65536 }, (_, at) => linearToSrgb((srgbToLinear[at & 255] * (at >> 8)) / 255));

/**
 * Overlays laid over each other as one source, so that a pixel reads one clipmap however many there are. Its light is
 * premultiplied by its alpha, so that a sampler's filter leaves no dark fringe.
 */
export class MergedOverlays extends Source {
    private overlays: LaidOverlay[] = [];
    private readonly leases = new Set<OverlayLease>();
    private readonly listeners = new Set<ChangeListener>();
    private readonly stopListening = new Map<LaidOverlay, () => void>();
    /** For each overlay and level, around what was drawn without a tile that had failed. */
    private readonly owed = new WeakMap<LaidOverlay, Box[]>();

    /** @param onThrow hears of an overlay's function that throws. The others are drawn all the same. */
    public constructor(
        grid: SourceShape,
        private readonly isRightHanded: boolean,
        private readonly onThrow: (source: Source, error: Error) => void,
    ) {
        super(grid);
    }

    public get pendingTiles(): number {
        return this.overlays.reduce((sum, { source }) => sum + source.pendingTiles, 0);
    }

    /** Merges these from now on, from the bottom up. Only the ground under those that differ changes. */
    public show(shown: readonly IShownOverlay[]): void {
        const old = this.overlays;
        const overlays = shown.map(({ source }) => old.find((each) => each.source === source) ?? this.lay(source));
        const stayed = old.filter((each) => overlays.includes(each));
        const moved = overlays.filter((each) => stayed.includes(each)).filter((each, at) => each !== stayed[at]);
        const faded = overlays.filter((each, at) => each.opacity !== shown[at].opacity);
        const removed = old.filter((each) => !stayed.includes(each));
        overlays.forEach((each, at) => (each.opacity = shown[at].opacity));
        this.overlays = overlays;
        this.leases.forEach((lease) => lease.cover(overlays));
        for (const overlay of removed) {
            this.stopListening.get(overlay)!();
            this.stopListening.delete(overlay);
        }
        new Set([...moved, ...faded, ...removed]).forEach(({ bounds }) => this.tell(bounds));
    }

    public lease(level: number, listener: ILeaseListener = {}): ILease {
        const repay = (overlay: LaidOverlay): void => this.repay(overlay, level);
        const lease: OverlayLease = new OverlayLease(level, listener, repay, () => this.leases.delete(lease));
        this.leases.add(lease);
        lease.cover(this.overlays);
        return lease;
    }

    /** An overlay that has failed holds up no other. */
    public has(level: number, box: Box): boolean {
        for (let index = 0; index < this.overlays.length; index++) {
            if (!this.overlays[index].has(level, box) && !this.hasFailed(this.overlays[index], level)) {
                return false;
            }
        }
        return true;
    }

    public read(level: number, box: Box, target: Samples): void {
        const length = 4 * box.cellCount;
        room = room.length < length ? new Float32Array(2 * length) : room;
        let isDrawn = false;
        for (const overlay of this.overlays) {
            try {
                const hasDrawn = overlay.has(level, box)
                    ? overlay.layOver(level, box, overlay.levelFor(level), box, room)
                    : this.layInPatches(overlay, level, box);
                isDrawn ||= hasDrawn;
            } catch (error) {
                isDrawn = true;
                this.onThrow(overlay.source, toError(error));
            }
        }
        target.fill(0, 0, length);
        if (isDrawn) {
            encode(room, target, length);
            room.fill(0, 0, length);
        }
    }

    public onChange(listener: ChangeListener): () => void {
        return listen(this.listeners, listener);
    }

    /** The overlays' sources belong to the caller. */
    public dispose(): void {
        this.show([]);
    }

    private lay(source: Source): LaidOverlay {
        const fit = fitBetween(this, source, this.isRightHanded);
        const overlay = new LaidOverlay(source, fit, [this.width, this.height]);
        this.stopListening.set(
            overlay,
            source.onChange((box, own) =>
                this.tell(overlay.fromSource(box, 2 ** (own ?? 0)), overlay.onlyLevelFrom(own)),
            ),
        );
        this.owed.set(overlay, []);
        return overlay;
    }

    private hasFailed(overlay: LaidOverlay, level: number): boolean {
        for (const lease of this.leases) {
            if (lease.level === level && lease.hasFailed(overlay)) {
                return true;
            }
        }
        return false;
    }

    private layInPatches(overlay: LaidOverlay, level: number, box: Box): boolean {
        const wanted = overlay.levelFor(level);
        for (let y = box.min[1]; y < box.max[1]; y += patchSide) {
            for (let x = box.min[0]; x < box.max[0]; x += patchSide) {
                patch.set(x, y, x + patchSide, y + patchSide).intersectInPlace(box);
                let own = wanted;
                while (own < mostLevels && !overlay.has(level, patch, own)) {
                    own++;
                }
                if (own > wanted) {
                    (this.owed.get(overlay)![level] ??= new Box()).encloseInPlace(patch);
                }
                if (own < mostLevels) {
                    overlay.layOver(level, patch, own, box, room);
                }
            }
        }
        return true;
    }

    private repay(overlay: LaidOverlay, level: number): void {
        const owed = this.owed.get(overlay)![level];
        if (owed?.isEmpty === false) {
            const [left, bottom, right, top] = [...owed.min, ...owed.max].map((index) => index * 2 ** level);
            owed.clear();
            this.tell(new Box().set(left, bottom, right, top));
        }
    }

    private tell(box: Box, level?: number): void {
        this.listeners.forEach((listener) => listener(box, level));
    }
}

function encode(colors: Float32Array, target: Samples, length: number): void {
    for (let at = 0; at < length; at += 4) {
        const alpha = (255 * colors[at + 3] + 0.5) | 0;
        if (alpha > 0) {
            const toByte = 255 / colors[at + 3];
            target[at] = dimmed[(alpha << 8) + ((colors[at] * toByte + 0.5) | 0)];
            target[at + 1] = dimmed[(alpha << 8) + ((colors[at + 1] * toByte + 0.5) | 0)];
            target[at + 2] = dimmed[(alpha << 8) + ((colors[at + 2] * toByte + 0.5) | 0)];
            target[at + 3] = alpha;
        }
    }
}
