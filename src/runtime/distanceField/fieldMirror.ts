import { Box } from "../../core/box.js";
import type { BoxList } from "../../core/boxList.js";
import type { FieldLevel } from "../../core/distanceField/fieldLevel.js";
import type { GlobalDistanceField } from "../../core/distanceField/globalDistanceField.js";
import { volumeIndex } from "../../shaders/volume.js";
import type { VolumeStorage } from "../volumeStorage.js";

const changed = new Box(3);

/** Keeps a volume's textures and state equal to a field. */
export class FieldMirror {
    private readonly changes: BoxList[];
    private readonly gathers: ((part: Box, values: Float32Array) => void)[];

    public constructor(
        private readonly field: GlobalDistanceField,
        private readonly storage: VolumeStorage,
    ) {
        this.changes = field.grids.map((grid) => grid.watch());
        this.gathers = field.grids.map((grid) => (part, values) => gather(grid, part, values));
    }

    /** Sends the cells that have changed, and returns their bytes. */
    public send(): number {
        const { field, storage } = this;
        const { uniforms } = storage;
        let cells = 0;
        uniforms.moveAnchor();
        for (let level = 0; level < field.levels; level++) {
            while (this.changes[level].takeToRef(changed)) {
                storage.write(level, changed, this.gathers[level]);
                cells += changed.cellCount;
            }
            const { valid } = storage.windows[level];
            for (let axis = 0; axis < 3; axis++) {
                uniforms.setLevel(
                    level,
                    axis,
                    valid.min[axis],
                    (valid.isEmpty ? valid.min[axis] : valid.max[axis]) - 1,
                );
            }
        }
        const { min, max } = field.bounds;
        for (let axis = 0; axis < 3; axis++) {
            uniforms.setRange(volumeIndex.contents, axis, min[axis] / field.cellSize, max[axis] / field.cellSize);
        }
        return cells * storage.bytesPerCell;
    }

    /** The textures have lost their contents. */
    public forget(): void {
        this.changes.forEach((changes, level) => changes.add(this.storage.windows[level].valid));
    }

    public dispose(): void {
        this.field.grids.forEach((grid, level) => grid.unwatch(this.changes[level]));
    }
}

function gather(grid: FieldLevel, part: Box, values: Float32Array): void {
    const { data, window } = grid;
    const [width, height, depth] = [part.size(0), part.size(1), part.size(2)];
    const first = grid.indexOf(part.min);
    for (let z = 0, at = 0; z < depth; z++) {
        for (let y = 0; y < height; y++) {
            const row = first + window.size * (y + window.size * z);
            for (let x = 0; x < width; x++) {
                values[at++] = data[row + x];
            }
        }
    }
}
