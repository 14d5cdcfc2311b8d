import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.scissor.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Box } from "../../core/box.js";
import { manners } from "../../core/cacheInput.js";
import { latticeCell, type CacheSource } from "../../core/cacheSource.js";
import type { Mapping } from "../../core/mapping.js";
import { ToroidalWindow } from "../../core/toroidalWindow.js";
import { wrap } from "../../core/wrap.js";
import { frameIndex, ringFrameLength, type IRingNames } from "../../shaders/rings.js";
import { stateIndex, type IStackNames } from "../../shaders/stackState.js";
import type { Chart } from "../chart.js";
import type { TextureClipmap } from "../textureClipmap.js";
import type { CacheInputs } from "./cacheInputs.js";
import type { ICacheDraw, ICachePlan } from "./cachePlan.js";
import type { CacheTextures } from "./cacheTextures.js";
import type { FillShader } from "./fillShader.js";

const part = new Box();
const middle = new Float64Array(3);
const center = new Float64Array(2);
const lattice = new Float32Array(8);
const frame = new Float32Array(4 * ringFrameLength);

/**
 * Draws rectangles of a cache. Positions count from the middle of the turn of the texture that a texel is in, never from
 * the focus, so a texel comes out the same from wherever it is drawn.
 */
export class CachePainter implements ICacheDraw {
    public readonly offset = { x: 0, y: 0, z: 0 };
    public texelSize = 0;
    public plane = 0;

    private readonly storage: ToroidalWindow[] = [];
    private isLocal = false;

    public constructor(
        private readonly mesh: Mesh,
        private readonly source: CacheSource,
        private readonly mapping: Mapping,
        private readonly textures: CacheTextures,
        private readonly inputs: CacheInputs,
        private readonly planes: number,
    ) {
        const { size, origin, levelCount } = source.layout;
        for (let level = 0; level < levelCount; level++) {
            this.storage.push(new ToroidalWindow(2, size, -origin / 2 ** level));
        }
    }

    public get chart(): Chart {
        return this.inputs.all[0].chart;
    }

    public get anchor(): ArrayLike<number> {
        return this.inputs.all[0].uniforms.anchor;
    }

    public paint(plan: ICachePlan, shader: FillShader, level: number, chunk: Box): void {
        const engine = this.mesh.getEngine();
        const { target } = this.textures;
        const storage = this.storage[level];
        for (this.plane = 0; this.plane < this.planes; this.plane++) {
            const layer = this.textures.layerOf(level, this.plane);
            engine.bindFramebuffer(target, 0, undefined, undefined, true, 0, layer);
            const effect = shader.begin();
            for (let index = 0; index < storage.partCount; index++) {
                if (storage.partToRef(chunk, index, part)) {
                    this.aim(plan, level, chunk);
                    plan.bindFill(effect, this.mesh, this);
                    const [x, y] = [storage.storageIndex(part.min[0]), storage.storageIndex(part.min[1])];
                    engine.enableScissor(x, y, part.size(0), part.size(1));
                    shader.draw(cellsAlong(0), cellsAlong(1));
                }
            }
            engine.disableScissor();
            engine.unBindFramebuffer(target, true);
        }
    }

    /** Called after a frame's last draw. */
    public finish(): void {
        const engine = this.mesh.getEngine();
        if (engine.isWebGPU) {
            // Later uploads would overtake these draws, which with no frame would never run.
            engine.flushFramebuffer();
        }
        this.mesh.getScene().resetCachedMaterial();
        if (engine.currentViewport) {
            engine.setViewport(engine.currentViewport);
        }
    }

    public bindRings(effect: Effect, names: IRingNames): void {
        effect.setFloatArray4(names.frame, frame);
        effect.setFloatArray4(names.state, lattice);
        this.chart.bindShapeAt?.(effect, this.anchor, this.isLocal);
    }

    /** A clipmap that does not feed the cache is declared all the same. */
    public bindStack(found: TextureClipmap, effect: Effect, names: IStackNames): void {
        const input = this.inputs.find(found);
        effect.setFloatArray4(names.state, (input?.uniforms ?? found._uniforms).values);
        (input?.chart.textures ?? found._textures).bind(effect, names);
    }

    /** Works out the uniforms for `part`. */
    private aim(plan: ICachePlan, level: number, chunk: Box): void {
        const { offset, mapping } = this;
        const inputs = this.inputs.all;
        const { layout, step } = this.source;
        const side = layout.windowSize(level);
        for (let axis = 0; axis < 2; axis++) {
            middle[axis] = (Math.floor(part.min[axis] / side) + 0.5) * side * 2 ** level;
        }
        this.isLocal = plan.isLocal;
        if (plan.isLocal) {
            mapping.toWorld(middle, offset);
        } else {
            offset.x = offset.y = offset.z = 0;
        }
        this.texelSize = mapping.longerCellSide * 2 ** level;

        for (let index = 0; index < inputs.length; index++) {
            const input = inputs[index];
            const { uniforms, stack, chart } = input;
            const isLoose = input.reads[level].manner !== manners.exact;
            const last = stack.layout.levelCount - 1;
            const read = input.levelAtHand(level, chunk);
            center[0] = input.toSample(middle[0], 0);
            center[1] = input.toSample(middle[1], 1);
            uniforms.update(input.clipmap.anisotropicFilteringLevel, isLoose ? stack.demand.center : center);
            uniforms.pin(read, isLoose ? last : Math.min(read, last), !isLoose);
            const place = chart.placeDraw(uniforms, offset, this.anchor, isLoose);
            if (index === 0) {
                frame.set([place.x, place.y, place.z], 4 * frameIndex.anchor);
            }
        }

        const { uniforms, chart } = inputs[0];
        const { scale } = chart.mapping;
        frame.set([scale[0], scale[2], scale[1], -1], 4 * frameIndex.scale);
        frame.set(uniforms.values.subarray(4 * stateIndex.uv, 4 * stateIndex.uv + 4), 4 * frameIndex.uv);
        for (let axis = 0; axis < 2; axis++) {
            const stored = this.storage[level].storageIndex(part.min[axis]);
            lattice[axis] = stored - wrap(part.min[axis], latticeCell);
            lattice[4 + axis] = (part.min[axis] - stored) * step * 2 ** level - uniforms.anchor[axis];
        }
        lattice[2] = 2 / layout.size;
        lattice[6] = step * 2 ** level;
    }
}

const cellsAlong = (axis: number): number =>
    Math.ceil(part.max[axis] / latticeCell) - Math.floor(part.min[axis] / latticeCell);
