import { Mapping } from "./mapping.js";
import type { Source } from "./source.js";

/** Where one source's indices lie among another's: `offset + scale × index`, along x and y. Imagery counts its texels' edges. */
export interface IGridFit {
    readonly offset: readonly number[];
    readonly scale: readonly number[];
}

/** Rounding errors must not cost a source that shares a grid its sharpness. */
const snap = (value: number, to: number, error: number): number => (Math.abs(value - to) < error ? to : value);

/** The map between two sources that lie on one ground. */
export function fitBetween(from: Source, to: Source, isRightHanded: boolean): IGridFit {
    if (from.body) {
        // Atlases of all sizes are laid out alike.
        const scale = from.spacing.x / to.spacing.x;
        return { offset: [0, 0], scale: [scale, scale] };
    }
    const [own, other] = [from, to].map((source) => new Mapping().place(source, isRightHanded));
    const corner = other.toMap(own.toWorld([0, 0, 0], { x: 0, y: 0, z: 0 }));
    const scale = [0, 1].map((axis) => own.scale[axis] / other.scale[axis]);
    return {
        offset: [0, 1].map((axis) => snap(corner[axis], Math.round(corner[axis]), 1e-4)),
        scale: scale.map((each) => snap(each, 2 ** Math.round(Math.log2(each)), 1e-12 * each)),
    };
}
