import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { normalOr, toDepth, volume } from "../shaders/volume.js";
import { Type, type BlockCode, type Operand } from "./blockCode.js";
import { keepPoint, orElse, xyz } from "./volumeBlock.js";

type Inputs = "origin" | "direction" | "maxDistance" | "viewProjection";
type Outputs = "hit" | "distance" | "position" | "normal" | "depth";
type RayBlock = Record<Inputs | Outputs, NodeMaterialConnectionPoint> & { name: string };

/** Further than any ray goes, and safe to scale. */
export const noLimit = 1e20;

/**
 * Writes a block that follows a ray through a volume.
 * @param trace gives a 2-vector: the world distance gone, and whether the ray hit
 * @param gradientAt gives the gradient where the ray ended
 */
export function emitRay(
    code: BlockCode,
    block: RayBlock,
    trace: (q: string, direction: string, maxDistance: Operand) => string,
    gradientAt: (q: string) => string,
): void {
    const start = keepPoint(code, block.origin);
    const direction = code.keep("clipmapDirection", `normalize(${xyz(block.direction)})`, Type.Vector3);
    const ray = code.keep("clipmapRay", trace(start, direction, orElse(block.maxDistance, noLimit)), Type.Vector2);
    const end = code.keep("clipmapEnd", `${start} + ${direction} * (${ray}.x / ${volume.cellSize})`, Type.Vector3);
    const gradient = gradientAt(end);
    code.output(block.hit, `${ray}.y`);
    code.output(block.distance, `${ray}.x`);
    code.output(block.position, code.make(Type.Vector4, `${xyz(block.origin)} + ${direction} * ${ray}.x`, 1));
    if (block.normal.hasEndpoints) {
        code.output(block.normal, code.make(Type.Vector4, code.call(normalOr, gradient, `-${direction}`), 0));
    }
    if (block.depth.hasEndpoints) {
        if (!block.viewProjection.isConnected) {
            code.fail(`Block "${block.name}" needs its viewProjection input connected to give a depth.`);
        }
        const farthest = code.state.sharedData.scene.getEngine().useReverseDepthBuffer ? "0.0" : "1.0";
        const clip = `${code.expression(block.viewProjection)} * ${code.expression(block.position)}`;
        code.output(block.depth, `mix(${farthest}, ${code.call(toDepth, clip)}, ${ray}.y)`);
    }
}
