import type { Box } from "../box.js";
import { positive } from "./arithmetic.js";
import type { FieldLevel } from "./fieldLevel.js";
import { Instance } from "./instance.js";
import type { Solid } from "./shapes.js";

const { abs, max, min, sqrt } = Math;

const probe = new Float64Array(4);

export class SolidInstance extends Instance<Solid> {
    /** The shape's box, after the transform. */
    private readonly center = new Float64Array(3);
    private readonly halfSize = new Float64Array(3);
    private leastScale = 1;

    protected fitBounds(): void {
        const { shape, axes, scale, center, halfSize } = this;
        this.leastScale = min(abs(scale[0]), abs(scale[1]), abs(scale[2]));
        for (let axis = 0; axis < 3; axis++) {
            halfSize[axis] = shape.halfSize[axis] * abs(scale[axis]);
        }
        for (let axis = 0; axis < 3; axis++) {
            let reach = shape.seal * this.leastScale;
            center[axis] = this.position[axis];
            for (let own = 0; own < 3; own++) {
                center[axis] += axes[3 * own + axis] * scale[own] * shape.center[own];
                reach += abs(axes[3 * own + axis]) * halfSize[own];
            }
            this.min[axis] = center[axis] - reach;
            this.max[axis] = center[axis] + reach;
        }
    }

    public override get thickness(): number {
        const { shape, halfSize } = this;
        return shape.measure ? shape.thickness * this.leastScale : 2 * min(halfSize[0], halfSize[1], halfSize[2]);
    }

    // Each value comes from its own cell's indices alone, so no bit depends on where a part begins.
    public composite(level: FieldLevel, part: Box): void {
        const { shape, axes, center, halfSize, scale, leastScale } = this;
        const { data, cellSize, window, limit } = level;
        const isSealed = level.minThickness > 0;
        const growth = level.growthOf(this);
        const boxGrowth = isSealed ? growth + shape.seal * leastScale : 0;
        const halfX = halfSize[0];
        const halfY = halfSize[1];
        const halfZ = halfSize[2];
        // A little more than the radius around the box, so that a cell that it rules out is certain to stay as it is.
        const radius = 1.001 * (sqrt(halfX * halfX + halfY * halfY + halfZ * halfZ) + boxGrowth);
        const unscaleX = 1 / scale[0];
        const unscaleY = 1 / scale[1];
        const unscaleZ = 1 / scale[2];
        const start = level.indexOf(part.min);
        const firstX = part.min[0];
        const width = part.size(0) | 0;
        const height = part.size(1) | 0;
        const depth = part.size(2) | 0;

        for (let k = 0; k < depth; k++) {
            const dz = (part.min[2] + k) * cellSize - center[2];
            for (let j = 0; j < height; j++) {
                const dy = (part.min[1] + j) * cellSize - center[1];
                const rowSquared = dy * dy + dz * dz;
                if (rowSquared > (limit + radius) ** 2) {
                    continue;
                }
                const rowX = axes[1] * dy + axes[2] * dz;
                const rowY = axes[4] * dy + axes[5] * dz;
                const rowZ = axes[7] * dy + axes[8] * dz;
                const row = start + window.size * (j + window.size * k);
                for (let i = 0; i < width; i++) {
                    const dx = (firstX + i) * cellSize - center[0];
                    if (dx * dx + rowSquared > (data[row + i] + radius) ** 2) {
                        continue;
                    }
                    const x = axes[0] * dx + rowX;
                    const y = axes[3] * dx + rowY;
                    const z = axes[6] * dx + rowZ;
                    const beyondX = abs(x) - halfX;
                    const beyondY = abs(y) - halfY;
                    const beyondZ = abs(z) - halfZ;
                    const squared = positive(beyondX) ** 2 + positive(beyondY) ** 2 + positive(beyondZ) ** 2;
                    // The distance to the box is a lower bound too. It spares most cells the shape, and it is the
                    // better bound along an axis that is stretched.
                    let distance = (squared > 0 ? sqrt(squared) : max(beyondX, beyondY, beyondZ)) - boxGrowth;
                    if (distance < data[row + i]) {
                        if (shape.measure) {
                            probe[0] = x * unscaleX;
                            probe[1] = y * unscaleY;
                            probe[2] = z * unscaleZ;
                            shape.measure(probe, isSealed);
                            distance = max(distance, probe[3] * leastScale - growth);
                        }
                        data[row + i] = min(data[row + i], max(distance, -limit));
                    }
                }
            }
        }
    }
}
