import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { parts } from "../runtime/parts.js";
import type { StreamedObject } from "../runtime/streamedObject.js";
import { volume } from "../shaders/volume.js";
import { Type, type BlockCode, type Operand } from "./blockCode.js";
import { keepPoint, orElse, xyz, type VolumeBlock } from "./volumeBlock.js";

/** The ports of a block that follows a ray through a volume. */
export interface IRayPorts {
    /** In world space. */
    readonly origin: NodeMaterialConnectionPoint;
    /** Of any length. */
    readonly direction: NodeMaterialConnectionPoint;
    /** Without it, the ray ends at the coarsest level's edge. */
    readonly maxDistance: NodeMaterialConnectionPoint;
    /** Needed for `depth`. */
    readonly viewProjection: NodeMaterialConnectionPoint;

    /** 1 if the ray met a surface, else 0. */
    readonly hit: NodeMaterialConnectionPoint;
    /** How far the ray went. */
    readonly distance: NodeMaterialConnectionPoint;
    /** Where it ended, in world space. */
    readonly position: NodeMaterialConnectionPoint;
    readonly normal: NodeMaterialConnectionPoint;
    /** For a `FragDepthBlock`, so that meshes and the volume hide each other. A miss is as far as can be. */
    readonly depth: NodeMaterialConnectionPoint;
}

type BlockClass<Block> = abstract new (name: string) => Block;

/** Adds `IRayPorts` to a class of volume blocks. */
export function withRayPorts<Block extends VolumeBlock<StreamedObject>>(
    base: BlockClass<Block>,
): BlockClass<Block & IRayPorts> {
    abstract class RayBlock extends (base as unknown as typeof VolumeBlock<StreamedObject>) implements IRayPorts {
        public readonly origin = this._vectorInput("origin");
        public readonly direction = this._vectorInput("direction");
        public readonly maxDistance = this._input("maxDistance", [Type.Float], true);
        public readonly viewProjection = this._input("viewProjection", [Type.Matrix], true);

        public readonly hit = this._output("hit", Type.Float);
        public readonly distance = this._output("distance", Type.Float);
        public readonly position = this._output("position", Type.Vector4);
        public readonly normal = this._output("normal", Type.Vector4);
        public readonly depth = this._output("depth", Type.Float);
    }
    return RayBlock as never;
}

/** Further than any ray goes, and safe to scale. */
export const noLimit = 1e20;

/**
 * Writes a block that follows a ray through a volume.
 * @param trace gives a 2-vector: the world distance gone, and whether the ray hit
 * @param gradientAt gives the gradient where the ray ended
 */
export function emitRay(
    code: BlockCode,
    block: IRayPorts & { name: string },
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
        code.output(
            block.normal,
            code.make(Type.Vector4, code.call(parts.volumes.normalOr, gradient, `-${direction}`), 0),
        );
    }
    if (block.depth.hasEndpoints) {
        if (!block.viewProjection.isConnected) {
            code.fail(`Block "${block.name}" needs its viewProjection input connected to give a depth.`);
        }
        const farthest = code.state.sharedData.scene.getEngine().useReverseDepthBuffer ? "0.0" : "1.0";
        const clip = `${code.expression(block.viewProjection)} * ${code.expression(block.position)}`;
        code.output(block.depth, `mix(${farthest}, ${code.call(parts.volumes.toDepth, clip)}, ${ray}.y)`);
    }
}
