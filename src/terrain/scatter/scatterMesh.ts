import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { matrixLength, slotCount } from "../../core/scatter/cell.js";
import { DisplacedMesh } from "../../runtime/passes/displacedMesh.js";
import { isDisplaced } from "../../runtime/passes/displacement.js";
import type { IShape } from "../../runtime/shape.js";
import { scatterCode } from "../../shaders/scatterDisplacement.js";
import type { CellBuffers } from "./cellBuffers.js";
import type { IPart } from "./parts.js";
import type { ScatterHoldings } from "./scatterHoldings.js";

/**
 * Draws one part of the user's mesh. Babylon would draw one buffer of thin instances whole. This binds the material once,
 * and then draws from the buffer of each cell that the pass can see.
 */
export class ScatterMesh extends DisplacedMesh {
    /** Instances that the last pass drew. */
    public drawn = 0;

    /** On WebGL2, for each slot of each view's buffers, a vertex array for each shader. */
    private readonly vertexArrays = new Map<CellBuffers, Record<string, WebGLVertexArrayObject>[]>();

    public constructor(
        name: string,
        scene: Scene,
        part: IPart,
        private readonly holdings: ScatterHoldings,
        shape?: IShape,
    ) {
        super(name, scene);
        this._displacement = {
            key: shape ? "scatterOnPlanet" : "scatter",
            code: (isWgsl) => scatterCode(isWgsl, shape?.code.substitutes),
            bind: (effect) => holdings.current.cells.bind(effect, part.matrix),
            forEachPart: shape && ((draw) => ((this.drawn = 0), holdings.forEachFace(draw))),
        };
        part.vertexData.applyToMesh(this);
        this.material = part.material;
        const { sideOrientation, hasVertexAlpha, useVertexColors, applyFog, renderingGroupId, layerMask } = part.mesh;
        Object.assign(this, { hasVertexAlpha, useVertexColors, applyFog, renderingGroupId, layerMask });
        this.sideOrientation = sideOrientation;
        this.alwaysSelectAsActiveMesh = this.doNotSyncBoundingInfo = this.doNotSerialize = this.receiveShadows = true;
        this.isPickable = false;
        // Each cell's buffer takes the place of this one.
        this.thinInstanceSetBuffer("matrix", new Float32Array(matrixLength));
        this.onDisposeObservable.add(() => this.releaseVertexArrays());
    }

    /** The GPU picker gives an id to each thin instance that it knows of, which is one. All those of a cell take that id. */
    public override thinInstanceSetBuffer(
        kind: string,
        data: Float32Array | null,
        stride?: number,
        isStatic?: boolean,
    ): void {
        const capacity = this.holdings.current.field.slots[0].matrices.length / matrixLength;
        const filled = data && kind === "instanceMeshID" ? new Float32Array(capacity).fill(data[0]) : data;
        super.thinInstanceSetBuffer(kind, filled, stride, isStatic);
        this.releaseVertexArrays();
    }

    /** @internal */
    public override _renderWithThinInstances(
        subMesh: SubMesh,
        fillMode: number,
        effect: Effect,
        engine: AbstractEngine,
    ): void {
        // Any other shader knows nothing of the ground.
        if (!isDisplaced(effect)) {
            return;
        }
        const inView = this.holdings.current;
        const view = inView.cells;
        const scene = this.getScene();
        const hasVertexArrays = engine.getCaps().vertexArrayObject;
        let drawn = 0;
        view.aim(scene.frustumPlanes);
        for (let index = 0; index < view.cellCount; index++) {
            if (scene.skipFrustumClipping || view.isInView(index)) {
                const slot = view.slots[index];
                const arrays = hasVertexArrays ? this.arraysOf(inView.buffers)[slot] : undefined;
                this.geometry!._bind(effect, undefined, inView.buffers.attributes[slot], arrays);
                this._draw(subMesh, fillMode, view.counts[index]);
                drawn += view.counts[index];
            }
        }
        this.drawn = drawn + (this._displacement.forEachPart ? this.drawn : 0);
        scene._activeIndices.addCount(subMesh.indexCount * drawn, false);
        engine.unbindInstanceAttributes();
    }

    /** @internal */
    public override _rebuild(dispose?: boolean): void {
        this.vertexArrays.clear();
        super._rebuild(dispose);
    }

    public releaseVertexArrays(): void {
        for (const array of [...this.vertexArrays.values()].flat().flatMap(Object.values)) {
            (this.getEngine() as ThinEngine).releaseVertexArrayObject(array);
        }
        this.vertexArrays.clear();
    }

    private arraysOf(buffers: CellBuffers): Record<string, WebGLVertexArrayObject>[] {
        if (!this.vertexArrays.has(buffers)) {
            this.vertexArrays.set(
                buffers,
                Array.from({ length: slotCount }, () => ({})),
            );
        }
        return this.vertexArrays.get(buffers)!;
    }
}
