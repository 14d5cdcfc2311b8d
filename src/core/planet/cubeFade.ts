import { Box } from "../box.js";
import { LevelFade } from "../levelFade.js";
import { axisAlong, axisOf, signOf } from "./cube.js";
import type { FaceDemand } from "./faceDemand.js";

/** A face that has less room than this in a box, in the level's samples, shows the level only faintly. */
const leastRoom = 12;

const everywhere = new Box(3);
everywhere.min.fill(-Infinity);
everywhere.max.fill(Infinity);
const [wanted, trial, best] = [new Box(3), new Box(3), new Box(3)];
const [slice, seen, window] = [new Box(), new Box(), new Box()];

/** One face's share of a level's `CubeFade`. A clip stack's update only tells it what the face could show. */
export class FaceFade extends LevelFade {
    /** How far inside the boxes that fade out and in the face lies, along the cube's third axis. */
    public readonly rooms = new Float64Array(2);
    public readonly available = new Box();
    public readonly wanted = new Box();
    public step = 1;
    public isAllWhole = false;

    public override get isWhole(): boolean {
        return this.isAllWhole;
    }

    public override covers(box: Box): boolean {
        return super.covers(box) && (box.isEmpty || Math.min(this.rooms[0], this.rooms[1]) >= leastRoom);
    }

    public override update(available: Box, step: number, wanted = available): void {
        this.available.copyFrom(available);
        this.wanted.copyFrom(wanted);
        this.step = step;
    }
}

interface IFace {
    readonly demand: FaceDemand;
    readonly fade: FaceFade;
}

/**
 * The part of one level that readers may see, on all faces: a box around the cube, in the body's axes. Two faces then
 * give a point on their edge the same opacity, whichever of them is late.
 */
export class CubeFade {
    private readonly fade = new LevelFade(3);
    /** The faces that the level's window reaches. */
    private readonly near: IFace[] = [];
    private nearCount = 0;
    private cuts = 0;

    public constructor(
        private readonly level: number,
        private readonly faces: readonly IFace[],
    ) {}

    /** Called once all faces' fades have had their updates. */
    public update(step: number): void {
        const { fade, faces, level } = this;
        let pace = Infinity;
        this.nearCount = 0;
        for (let index = 0; index < faces.length; index++) {
            const face = faces[index];
            if (level >= face.demand.firstLevel) {
                this.near[this.nearCount++] = face;
                pace = face.fade.wanted.isEmpty ? pace : Math.min(pace, face.fade.step);
            }
        }
        this.cuts += +this.fit(fade.from, "available") + +this.fit(fade.to, "available");
        this.fit(wanted.copyFrom(everywhere), "wanted");
        // Only what is added unseen may come at once.
        fade.update(everywhere, pace < 1 || (pace === 1 && wanted.contains(fade.from)) ? pace : step, wanted);
        for (let index = 0; index < faces.length; index++) {
            this.share(faces[index]);
        }
    }

    private share({ demand, fade: own }: IFace): void {
        const { from, to, progress, isDone, isWhole, revision } = this.fade;
        own.rooms[0] = this.sliceToRef(from, demand, own.from);
        own.rooms[1] = this.sliceToRef(to, demand, own.to);
        own.progress = progress;
        own.isDone = isDone;
        own.isAllWhole = isWhole;
        own.revision = revision + this.cuts;
    }

    /**
     * Cuts a box until no face shows more of it than that face's rectangle, and says whether it had to. For each face
     * that would, the box either narrows to the rectangle or ends at the face: whichever leaves most in view.
     */
    private fit(box: Box, limit: "available" | "wanted"): boolean {
        const { near, nearCount } = this;
        let late = 0;
        for (let index = 0; index < nearCount; index++) {
            this.sliceToRef(box, near[index].demand, slice);
            late |= +!near[index].fade[limit].contains(slice) << index;
        }
        let bestScore = 0;
        best.clear();
        for (let ended = 0; late && ended <= late; ended++) {
            trial.copyFrom(box);
            for (let index = 0; index < nearCount && !(ended & ~late); index++) {
                if ((late >> index) & 1) {
                    this.cut(trial, near[index].demand, (ended >> index) & 1 ? null : near[index].fade[limit]);
                }
            }
            const score = ended & ~late ? 0 : this.scoreOf(trial);
            if (score > bestScore) {
                bestScore = score;
                best.copyFrom(trial);
            }
        }
        return late > 0 && !!box.copyFrom(best);
    }

    private cut({ min, max }: Box, demand: FaceDemand, rectangle: Box | null): void {
        const { face } = demand;
        for (let along = 0; rectangle && along < 2; along++) {
            const axis = axisAlong(face, along);
            min[axis] = Math.max(min[axis], rectangle.min[along]);
            max[axis] = Math.min(max[axis], rectangle.max[along]);
        }
        if (!rectangle) {
            const [axis, plane] = [axisOf(face), demand.planeAt(this.level)];
            max[axis] = signOf(face) > 0 ? Math.min(max[axis], plane) : max[axis];
            min[axis] = signOf(face) < 0 ? Math.max(min[axis], plane) : min[axis];
        }
    }

    /** The samples that a box shows, where one that is in view outweighs all that are not. */
    private scoreOf(box: Box): number {
        let score = 0;
        for (let index = 0; index < this.nearCount; index++) {
            const { demand } = this.near[index];
            if (this.sliceToRef(box, demand, slice) >= leastRoom) {
                slice.intersectInPlace(demand.windowToRef(this.level, window));
                const inView = demand.seenToRef(this.level, window, seen).intersectInPlace(slice);
                score += slice.cellCount + 2 ** 26 * inView.cellCount;
            }
        }
        return score;
    }

    /** Finds the rectangle in which a face cuts a box, and returns the face's room inside the box. */
    private sliceToRef(box: Box, demand: FaceDemand, result: Box): number {
        const { face } = demand;
        const { min, max } = box;
        const plane = demand.planeAt(this.level);
        const room = box.isEmpty ? 0 : Math.max(Math.min(plane - min[axisOf(face)], max[axisOf(face)] - plane), 0);
        const x = axisAlong(face, 0);
        const y = axisAlong(face, 1);
        if (room > 0) {
            result.set(min[x], min[y], max[x], max[y]);
        } else {
            result.clear();
        }
        return room;
    }
}
