import { Box } from "../box.js";
import { Demand } from "../demand.js";
import type { StackLayout } from "../stackLayout.js";
import { axisAlong, axisOf, signOf, type Cube } from "./cube.js";

/** Gives the box, in the body's axes, around all that is seen of a level on any face. */
export type SeenBox = (level: number) => Box;

/**
 * What a frame needs of one face. The focus lies on the cube, and distances from it are the longest along any of its three
 * axes: so a level's window is a cube too, and each face has a slice of it.
 */
export class FaceDemand extends Demand {
    /** Six pyramids are much to load for a planet that is far away. */
    public override readonly wantsWholePyramid = false;

    private readonly extents: Box[];

    public constructor(
        layout: StackLayout,
        public readonly cube: Cube,
        public readonly face: number,
        private readonly seenBox: SeenBox,
    ) {
        super(layout);
        this.extents = Array.from({ length: layout.depth }, (_, level) => layout.extent(level));
        this.firstLevel = layout.depth;
    }

    /** Where the face lies along its third axis, in a level's samples, counted as a face counts its own two. */
    public planeAt(level: number): number {
        return (this.cube.cells * (1 + signOf(this.face) / 2)) / 2 ** level;
    }

    /** @param focus along each of the body's axes */
    public moveOnCube(focus: Float64Array): void {
        const { face, layout } = this;
        point[0] = focus[axisAlong(face, 0)];
        point[1] = focus[axisAlong(face, 1)];
        this.moveTo(point).distance = Math.abs(focus[axisOf(face)] - this.planeAt(0));
        // A little short of half a window, so that opposite faces never hold the same level, and can share its layer.
        const reaching = Math.floor(Math.log2(this.distance / (layout.size / 2 - layout.inset - 1))) + 1;
        this.firstLevel = Math.min(Math.max(reaching, 0), layout.depth);
    }

    public windowToRef(level: number, result: Box): Box {
        for (let along = 0; along < 2; along++) {
            result.min[along] = this.corner(level, along);
            result.max[along] = result.min[along] + this.layout.size;
        }
        return result.intersectInPlace(this.extents[level]);
    }

    /** A slice of the same box as the other faces', so that all of it can show. */
    public override seenToRef(level: number, window: Box, result: Box): Box {
        if (this.isAllRound) {
            return result.copyFrom(window);
        }
        const { face } = this;
        const { min, max, isEmpty } = this.isKnown ? this.seenBox(level) : nothing;
        const plane = this.planeAt(level);
        const x = axisAlong(face, 0);
        const y = axisAlong(face, 1);
        const isCut = !isEmpty && min[axisOf(face)] <= plane && plane <= max[axisOf(face)];
        return isCut && !result.set(min[x], min[y], max[x], max[y]).intersectInPlace(window).isEmpty
            ? result
            : result.clear();
    }
}

const point = new Float64Array(2);
const nothing = new Box(3);
