import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { DrawWrapper } from "@babylonjs/core/Materials/drawWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { latticeCell } from "../../core/cacheSource.js";
import { fillDefine } from "../../shaders/cache/names.js";
import { graphSource } from "../passes/graphSource.js";
import type { ICachePlan } from "./cachePlan.js";

/** What a frame needs of a graph, and a cache does not. */
const unwanted = /PREPASS|CLIPPLANE|CAMERA_|LOGARITHMICDEPTH|CLIPMAP_(CLIPPED|MOTION|HOLES|OVERLAYS|GAPS|CACHED)/;
/** A graph may discard a pixel or set its depth before it comes to the cache. Every texel is drawn, and has no depth. */
const leaving = /\bdiscard;|\b(gl_FragDepth\w*|fragmentOutputs\.fragDepth)\s*=[^;]*;/g;

/** A material's own shader, compiled to end where it has the value that a cache stores. */
export class FillShader {
    private wrapper: DrawWrapper;
    private key = "";
    /** The graph may name a mesh's attributes, which are all 0 on a terrain. */
    private buffers: Record<string, VertexBuffer> = {};

    public constructor(
        private readonly mesh: Mesh,
        private readonly stackSize: number,
    ) {
        this.wrapper = new DrawWrapper(mesh.getEngine());
    }

    public get effect(): Effect | null {
        return this.wrapper.effect;
    }

    /** Compiles it again if the build or its defines differ. */
    public update({ material, fillDefine: own }: ICachePlan): void {
        const { vertex, fragment, defines, attributes, ...names } = graphSource(material, this.mesh, unwanted, {
            [fillDefine]: true,
            [own]: true,
        });
        const name = `clipmapFill${material.buildId}`;
        if (this.key === name + defines) {
            return;
        }
        const engine = this.mesh.getEngine();
        const outdated = this.effect;
        this.key = name + defines;
        this.wrapper.setEffect(
            engine.createEffect(
                { vertexToken: name, fragmentToken: name, vertexSource: vertex, fragmentSource: fragment },
                {
                    attributes,
                    uniformsNames: names.uniforms,
                    samplers: names.samplers,
                    uniformBuffersNames: [],
                    defines,
                    indexParameters: { maxSimultaneousLights: 0, maxSimultaneousMorphTargets: 0 },
                    shaderLanguage: material.shaderLanguage,
                    fallbacks: null,
                    onCompiled: null,
                    onError: null,
                    processCodeAfterIncludes: (_, code) => code.replace(leaving, "{}"),
                },
                engine,
            ),
        );
        outdated?.dispose();
    }

    /** Readies the engine for `draw`, and gives the effect to set uniforms on. */
    public begin(): Effect {
        const engine = this.mesh.getEngine();
        const effect = this.effect!;
        const vertices = 2 * (this.stackSize / latticeCell + 2);
        for (const kind of effect.getAttributesNames()) {
            this.buffers[kind] ??= new VertexBuffer(engine, new Float32Array(4 * vertices), kind, { size: 4 });
        }
        engine.setState(false);
        engine.setAlphaMode(Constants.ALPHA_DISABLE);
        engine.enableEffect(this.wrapper);
        engine.bindBuffers(this.buffers, null, effect);
        return effect;
    }

    public draw(columns: number, rows: number): void {
        this.mesh.getEngine().drawArraysType(Constants.MATERIAL_TriangleStripDrawMode, 0, 2 * (columns + 1), rows);
    }

    /** The context is new. */
    public restore(): void {
        this.dispose();
        this.wrapper = new DrawWrapper(this.mesh.getEngine());
        this.key = "";
    }

    public dispose(): void {
        Object.values(this.buffers).forEach((buffer) => buffer.dispose());
        this.buffers = {};
        this.wrapper.dispose(true);
    }
}
