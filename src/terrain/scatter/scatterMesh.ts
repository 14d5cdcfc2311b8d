import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { _InstancesBatch, Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { clamp } from "../../core/clamp.js";
import { pageLength } from "../../core/scatter/pool.js";
import { DisplacedMesh } from "../../runtime/passes/displacedMesh.js";
import { isDisplaced } from "../../runtime/passes/displacement.js";
import type { IShape } from "../../runtime/shape.js";
import { mostListed } from "../../shaders/scatter.js";
import { instanceCode } from "../../shaders/scatterDisplacement.js";
import type { IDrawnBand } from "./levelBands.js";
import { joinCode, type IScatterLook } from "./look.js";
import { graftOn } from "./looks/graft.js";
import { isGraph } from "./looks/materialKind.js";
import { pickVertices } from "./parts.js";
import type { ScatterHoldings } from "./scatterHoldings.js";
import type { Selection } from "./selection.js";

/** What a mesh of a scatter draws, and where. */
export interface IScatterMeshOptions {
    readonly vertexData: VertexData;
    readonly looks: readonly IScatterLook[];
    /** Where it is drawn in shadow maps, and in all other passes. `null` draws nothing. */
    bandFor(isShadow: boolean): IDrawnBand | null;
    readonly holdings: ScatterHoldings;
    readonly shape: IShape | undefined;
}

/** GPUs are slow to start an instance of a few vertices, so a mesh is repeated until it has about this many. */
const verticesInCopies = 1024;

/** Draws one part of one level of detail, for the instances that each pass can see. */
export class ScatterMesh extends DisplacedMesh {
    /** Instances that the last pass drew. */
    public drawn = 0;

    private readonly vertices: number;
    private readonly copies: number;
    private effect!: Effect;
    /** The ids of the passes that have drawn it into a shadow map, with its present material. */
    private readonly shadowPasses = new Set<number>();

    public constructor(
        name: string,
        scene: Scene,
        private readonly options: IScatterMeshOptions,
    ) {
        super(name, scene);
        const { vertexData, looks, holdings, shape } = options;
        const key = [shape ? "scatterOnPlanet" : "scatter", ...looks.map((look) => look.key)].join("_");
        // An impostor has its code only once it has a material.
        const keyNow = (): string => (this.material ? key : `${key}_blank`);
        this._displacement = {
            get key() {
                return keyNow();
            },
            code: (isWgsl, isLit) =>
                joinCode([
                    instanceCode(isWgsl, shape?.code.substitutes),
                    ...looks.map((look) => look.code(isWgsl, isLit)),
                ]),
            // `_draw` binds, for graphs too, and only if there is something to draw.
            bind: () => {},
            graft: (material) => graftOn(material, this._displacement),
            forEachPart: shape && ((draw) => holdings.forEachFace(draw)),
        };
        this.vertices = vertexData.positions!.length / 3;
        this.copies = clamp(2 ** Math.floor(Math.log2(verticesInCopies / this.vertices)), 1, pageLength);
        repeat(vertexData, this.copies).applyToMesh(this);
        this.alwaysSelectAsActiveMesh = this.doNotSyncBoundingInfo = this.doNotSerialize = this.receiveShadows = true;
        this.isPickable = false;
        this.onMaterialChangedObservable.add(() => this.shadowPasses.clear());
    }

    /** Whether the present pass is a shadow map that it has been drawn in. */
    public get hasCastInThisPass(): boolean {
        return this.shadowPasses.has(this.getEngine().currentRenderPassId);
    }

    /** @internal Spares a shadow map the binding of a mesh that has nothing in it. */
    public override _getInstancesRenderList(subMeshId: number, isReplacementMode?: boolean): _InstancesBatch {
        const batch = super._getInstancesRenderList(subMeshId, isReplacementMode);
        const { bandFor, shape } = this.options;
        if (this.hasCastInThisPass) {
            const band = bandFor(true);
            batch.mustReturn = !band || (!shape && !this.select(band)?.instances);
            this.drawn = 0;
        }
        return batch;
    }

    /** @internal */
    public override _processRendering(...draw: Parameters<Mesh["_processRendering"]>): Mesh {
        const { 2: effect, 7: material } = draw;
        this.effect = effect;
        this.drawn = 0;
        // Any other shader knows nothing of instances.
        const isOurs = isDisplaced(effect) || isGraph(material);
        return isOurs ? super._processRendering(...draw) : this;
    }

    /** @internal */
    public override _draw(subMesh: SubMesh, fillMode: number): Mesh {
        const { effect, copies } = this;
        const { holdings, looks } = this.options;
        const scene = this.getScene();
        const inView = holdings.current;
        const isShadow = effect.defines.includes("#define SM_");
        if (isShadow) {
            this.shadowPasses.add(this.getEngine().currentRenderPassId);
        }
        const band = this.options.bandFor(isShadow);
        const selection = band && this.select(band);
        if (!selection) {
            return this;
        }
        const { pages, singles, instances } = selection;
        const { state } = inView;
        if (instances > 0) {
            inView.bind(effect);
            state.setBand(band);
            for (let index = 0; index < looks.length; index++) {
                looks[index].bind(effect);
            }
        }
        // Not by the engine: WebGPU also runs materials that are written in GLSL.
        const most = mostListed(effect.shaderLanguage === ShaderLanguage.WGSL);
        for (let first = 0; first < pages.length + singles.length; first += most) {
            const entries = Math.min(pages.length + singles.length - first, most);
            const paged = clamp(pages.length - first, 0, entries);
            const listed = paged * pageLength + entries - paged;
            state.setList(0, pages, first, paged);
            state.setList(paged, singles, first + paged - pages.length, entries - paged);
            state.setBatch(paged * pageLength, listed, copies, this.vertices);
            state.bind(effect, entries);
            super._draw(subMesh, fillMode, Math.ceil(listed / copies));
        }
        this.drawn += instances;
        scene._activeIndices.addCount((subMesh.indexCount / copies) * instances - subMesh.indexCount, false);
        return this;
    }

    /** What the present pass sees of a band, in the view and on the face being drawn. */
    private select({ listed }: IDrawnBand): Selection | null {
        const scene = this.getScene();
        const inView = this.options.holdings.current;
        return inView.hasInstances
            ? inView.selectionOf(listed).cull(scene.skipFrustumClipping ? null : scene.frustumPlanes)
            : null;
    }
}

function repeat(vertexData: VertexData, copies: number): VertexData {
    const { positions, indices } = vertexData;
    const [vertices, corners] = [positions!.length / 3, indices!.length];
    return pickVertices(
        vertexData,
        Array.from({ length: copies * vertices }, (_, at) => at % vertices),
        Array.from(
            { length: copies * corners },
            (_, at) => indices![at % corners] + vertices * Math.floor(at / corners),
        ),
    );
}
