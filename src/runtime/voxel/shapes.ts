import { check, checkPositive } from "../../core/checks.js";
import { VoxelShape } from "../../core/voxel/voxelShape.js";
import type { VoxelVolume } from "../../core/voxel/voxelVolume.js";
import { toNumbers, type VoxelVector } from "./generator.js";

/** Where a shape lies. */
export interface IVoxelPlacement {
    /** Of its centre, in the world. */
    position?: VoxelVector;
    /** A quaternion. */
    rotation?: VoxelVector;
}

/** What a shape does to the voxels that it covers. */
export interface IVoxelShapeOptions extends IVoxelPlacement {
    /** Takes the shape out of the volume, rather than adding it. */
    carve?: boolean;
    /** Written to the voxels inside the shape, rather than joining it to a signed distance. RGBA8 has 1, or 0 if carved. */
    value?: number | VoxelVector;
}

/** A shape in a voxel clipmap. Change it with the clipmap's `moveShape`. */
export interface IVoxelShape {
    readonly position: readonly number[];
    readonly rotation: readonly number[];
}

/** @internal Checks what users ask of a volume's shapes, and marks what has to be filled again. */
export class ShapeEditor {
    public constructor(
        private readonly volume: VoxelVolume,
        private readonly holdsDistance: boolean,
        private readonly maxShapes: number,
    ) {}

    public add(size: number[], radius: number, { carve, value, ...placement }: IVoxelShapeOptions): VoxelShape {
        const { volume, maxShapes } = this;
        if (volume.shapes.length === maxShapes) {
            throw new RangeError(`The volume already has its ${maxShapes} shapes. Remove one, or raise maxShapes.`);
        }
        // Beyond this, float32 cannot count the voxels from a shape's centre to its surface.
        const largest = 2 ** 22 * volume.levels[0].voxelSize;
        check(Math.max(radius, ...size) <= largest, "A shape's size", `at most ${largest}`, Math.max(radius, ...size));
        const sign = this.holdsDistance && value === undefined ? (carve ? -1 : 1) : 0;
        const numbers = toNumbers("value", value ?? +!carve, 1, 4);
        // One number fills all channels, and a colour is opaque.
        const channels = numbers.length === 1 ? Array(4).fill(numbers[0]) : Object.assign([0, 0, 0, 1], numbers);
        const shape = new VoxelShape(
            size.map((width) => width / 2),
            radius,
            sign,
            channels,
        );
        shape.place(...resolve(shape, placement));
        volume.shapes.push(shape);
        this.invalidate(shape);
        return shape;
    }

    public move(handle: IVoxelShape, placement: IVoxelPlacement): void {
        const shape = handle as VoxelShape;
        check(this.volume.shapes.includes(shape), "shape", "one that is in this volume", shape);
        const [position, rotation] = resolve(shape, placement);
        const isSame = (now: number[], next: number[]): boolean => now.every((value, index) => value === next[index]);
        if (!isSame(shape.position, position) || !isSame(shape.rotation, rotation)) {
            this.invalidate(shape);
            shape.place(position, rotation);
            this.invalidate(shape);
        }
    }

    public remove(handle: IVoxelShape): boolean {
        const index = this.volume.shapes.indexOf(handle as VoxelShape);
        if (index >= 0) {
            this.invalidate(this.volume.shapes.splice(index, 1)[0]);
        }
        return index >= 0;
    }

    private invalidate(shape: VoxelShape): void {
        this.volume.invalidate(shape.min, shape.max, shape);
    }
}

function resolve(
    shape: VoxelShape,
    { position = shape.position, rotation = shape.rotation }: IVoxelPlacement,
): [number[], number[]] {
    const quaternion = toNumbers("rotation", rotation, 4);
    checkPositive("The length of rotation", Math.hypot(...quaternion));
    return [toNumbers("position", position, 3), quaternion];
}
