// Finds where splines pass a point: each place at which a curve comes nearest to it and then leaves again.
import { Box } from "../box.js";
import type { SplineSpace } from "./space.js";
import { vertexLength, type IPiece, type ISpan } from "./span.js";

export class Pass {
    public span!: ISpan;
    public distance = NaN;
    /** Of the curve there. */
    public height = NaN;
    /** Falls to 0 where a pass ceases to be one, as at the centre of a bend, so that it can fade out. */
    public firmness = NaN;
    /** For the caller's use. */
    public weight = NaN;
}

/** What `findPasses` has found, followed by leftovers. */
export const passes: Pass[] = [];
/** The point of level 0 to look at, and how many samples beyond its box a piece reaches. */
export const spot = new Float64Array(3);

const located = new Float64Array(3);
/** The point in the units of the spline in hand, and then how far it is past two vertices. */
const position = new Float64Array(5);
let passCount = 0;

/** How many of a level's samples beyond its banks a spline's blur, or the edge of its paint, can reach. */
const blurReach = 3;

const reaches = ({ box: { min, max } }: IPiece, area: Box): boolean =>
    min[0] <= area.max[0] && max[0] >= area.min[0] && min[1] <= area.max[1] && max[1] >= area.min[1];

const area = new Box();
const part = new Box();

/** The points of level 0 in which a piece must lie to have a part in a box of `level`. Valid until the next call. */
export function areaOf(level: number, { min, max }: Box): Box {
    const step = 2 ** level;
    const margin = (spot[2] = blurReach * Math.max(step, 1));
    for (let axis = 0; axis < 2; axis++) {
        area.min[axis] = min[axis] * step - margin;
        area.max[axis] = (max[axis] - 1) * step + margin;
    }
    return area;
}

/** The samples of a box that splines pass. A subclass says what becomes of them. Allocates nothing. */
export abstract class PassReader {
    /** Samples of level 0 between two of the level in hand. */
    protected step = 1;
    protected space!: SplineSpace;

    private level = 0;
    private box!: Box;
    private pieces!: IPiece[];

    /** Reads the first `count` pieces, which it reorders. */
    protected walk(pieces: IPiece[], count: number, space: SplineSpace, level: number, box: Box): void {
        this.pieces = pieces;
        this.space = space;
        this.level = level;
        this.step = 2 ** level;
        this.box = box;
        this.visit(0, 0, box.size(0) | 0, box.size(1) | 0, count);
    }

    /** Whether a span has any effect at the level in hand. */
    protected abstract shows(span: ISpan): boolean;

    /** @param at the sample's index in the box */
    protected abstract use(at: number, passCount: number): void;

    private visit(left: number, bottom: number, right: number, top: number, candidates: number): void {
        const { pieces, box } = this;
        const { min } = box;
        areaOf(this.level, part.set(min[0] + left, min[1] + bottom, min[0] + right, min[1] + top));
        let count = 0;
        for (let index = 0; index < candidates; index++) {
            const piece = pieces[index];
            if (reaches(piece, area) && this.shows(piece.span)) {
                pieces[index] = pieces[count];
                pieces[count++] = piece;
            }
        }
        if (count > 0 && (right - left) * (top - bottom) > 64) {
            const isWide = right - left > top - bottom;
            const [x, y] = [(left + right) >> 1, (bottom + top) >> 1];
            this.visit(left, bottom, isWide ? x : right, isWide ? top : y, count);
            this.visit(isWide ? x : left, isWide ? bottom : y, right, top, count);
            return;
        }
        for (let y = bottom; count > 0 && y < top; y++) {
            for (let x = left; x < right; x++) {
                spot[0] = (min[0] + x) * this.step;
                spot[1] = (min[1] + y) * this.step;
                if (findPasses(pieces, count, this.space) > 0) {
                    this.use((y * box.size(0) + x) | 0, passCount);
                }
            }
        }
    }
}

/** Fills `passes` for `spot`, in no order, and returns how many there are. */
export function findPasses(pieces: IPiece[], count: number, space: SplineSpace): number {
    const ownFace = space.locate(spot, located);
    passCount = 0;
    for (let index = 0; index < count; index++) {
        const { span, first, last, face, box } = pieces[index];
        // An inside is not blurred, and far from its box would be taken for the other side of a planet.
        const margin = span.upAxis === undefined ? spot[2] : 0;
        let isNear = face === ownFace;
        for (let axis = 0; axis < 3; axis++) {
            position[axis] = located[axis] * (axis < 2 ? span.style.unit[axis] : 1);
            isNear &&= axis > 1 || (spot[axis] + margin >= box.min[axis] && spot[axis] - margin <= box.max[axis]);
        }
        if (isNear && span.upAxis !== undefined) {
            passInside(span);
        } else if (isNear) {
            passAlong(span, first, last);
        }
    }
    return passCount;
}

/** A segment has the points between the normals at its ends, so heights are level along those and have no steps. */
function passAlong(span: ISpan, first: number, last: number): void {
    const { vertices } = span;
    position[3] = NaN;
    for (let at = first; at <= last; at += vertexLength) {
        let past = 0;
        for (let axis = 0; axis < 3; axis++) {
            past += (position[axis] - vertices[at + axis]) * vertices[at + 3 + axis];
        }
        position[4] = past;
        if (past < 0 && position[3] >= 0) {
            addPass(span, at - vertexLength, at);
        } else if (past < 0 ? span.isFirst && at === 0 : span.isLast && at === vertices.length - vertexLength) {
            addPass(span, at, at);
        }
        // Towards the centre of a bend the nearest point swings round at once, so there all of the bend has a say.
        const slack = at > first ? (vertices[at + 6] - vertices[at - 1]) / 2 - position[3] + past : 0;
        if (slack > 0) {
            addPass(span, at, at).firmness = Math.min((4 * slack) / span.style.width, 1);
        }
        position[3] = past;
    }
}

function addPass(span: ISpan, from: number, to: number): Pass {
    const { vertices, profile } = span;
    const pass = (passes[passCount++] ??= new Pass());
    const between = position[3] - position[4];
    const share = from < to ? position[3] / between : 0;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
        const start = vertices[from + axis];
        squared += (start + share * (vertices[to + axis] - start) - position[axis]) ** 2;
    }
    const length = vertices[to + 6] - vertices[from + 6];
    const legs = ((vertices[from + 6] + share * length) / vertices[vertices.length - 1]) * (profile.length / 4);
    const at = 4 * Math.min(legs | 0, profile.length / 4 - 1);
    const t = legs - at / 4;
    pass.span = span;
    pass.distance = Math.sqrt(squared);
    pass.height = profile[at] + t * (profile[at + 1] + t * (profile[at + 2] + t * profile[at + 3]));
    pass.firmness = from < to ? Math.min(between / length, 1) : 1;
    return pass;
}

/** Counts how often the outline crosses a ray from the point. */
function passInside(span: ISpan): void {
    const { vertices, upAxis, style } = span;
    const across = (upAxis! + 1) % 3;
    const along = (upAxis! + 2) % 3;
    let isInside = false;
    let nearest = Infinity;
    for (let at = vertexLength; at < vertices.length; at += vertexLength) {
        const y = vertices[at + along] - position[along];
        const lastY = vertices[at - vertexLength + along] - position[along];
        if (y > 0 !== lastY > 0) {
            const x = vertices[at + across];
            const gap = x + ((vertices[at - vertexLength + across] - x) * y) / (y - lastY) - position[across];
            isInside = isInside !== gap > 0;
            nearest = Math.min(nearest, Math.abs(gap));
        }
    }
    if (isInside) {
        const pass = addPass(span, 0, 0);
        pass.distance = 0;
        pass.firmness = Math.min(nearest / style.width, 1);
    }
}
