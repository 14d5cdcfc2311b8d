/**
 * Halves a grid of point samples: sample j of the result lies on sample 2j, and is a tent-filtered average around it.
 * Beyond the edges the slope continues, so a linear ramp stays the same ramp.
 */
export function halvePoints(samples: Float32Array, width: number, height: number): Float32Array {
    const halfWidth = (width >> 1) + 1;
    const halfHeight = (height >> 1) + 1;
    const rows = new Float32Array(halfWidth * height);
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < halfWidth; x++) {
            rows[y * halfWidth + x] = tent(samples, y * width, 1, width, 2 * x);
        }
    }
    const result = new Float32Array(halfWidth * halfHeight);
    for (let y = 0; y < halfHeight; y++) {
        for (let x = 0; x < halfWidth; x++) {
            result[y * halfWidth + x] = tent(rows, x, halfWidth, height, 2 * y);
        }
    }
    return result;
}

function tent(samples: Float32Array, start: number, stride: number, count: number, index: number): number {
    const at = start + index * stride;
    if (index === count) {
        return 2 * samples[at - stride] - samples[at - 2 * stride];
    }
    const isEdge = index === 0 || index === count - 1;
    return isEdge ? samples[at] : (samples[at - stride] + 2 * samples[at] + samples[at + stride]) / 4;
}
