import { sampleHeight } from "../shaders/generated/heights.js";
import { toWorld } from "../shaders/generated/mapping.js";
import { chosenNormal, heightNormal, shadingLevel, triangleReach } from "../shaders/generated/normals.js";
import { ringLateLevel, ringLevelAt, ringPixelLevel, ringUV } from "../shaders/generated/rings.js";
import { morphedVertex } from "../shaders/generated/terrain.js";
import { Stage, Type, type BlockCode } from "./blockCode.js";
import { cachePart, mayCache } from "./cache/cachePart.js";
import { registerBlock } from "./clipmapBlock.js";
import { groundVarying } from "./passBinding.js";
import { StackBlock } from "./stackBlock.js";

/** The terrain's surface: the ring, morph, fetch and position blocks in one, with a normal for each pixel. */
export class ClipmapTerrainBlock extends StackBlock {
    /** Transform this by the view-projection matrix for the vertex output. */
    public readonly worldPosition = this._output("worldPosition", Type.Vector4);
    /** In world space. */
    public readonly normal = this._output("normal", Type.Vector4);
    /** In the terrain's heights. */
    public readonly uv = this._output("uv", Type.Vector2);
    /** The ring's level. */
    public readonly level = this._output("level", Type.Float);
    public readonly morphFactor = this._output("morphFactor", Type.Float);
    /** The source's height. Unlike the world position's y, it ignores a floating origin and the terrain's transform. */
    public readonly height = this._output("height", Type.Float);

    private varyingName = "";

    public constructor(name = "ClipmapTerrain") {
        super(name, Stage.VertexAndFragment);
    }

    public override getClassName(): string {
        return "ClipmapTerrainBlock";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        const rings = this._useRings(code);
        const { stack } = this._useStack(code);
        let vertex: string;
        if (code.isFragment) {
            const passed = code.varying(this.varyingName, Type.Vector4);
            const level = `floor(0.5 * ${passed}.z + 0.25)`;
            const unpacked = code.make(Type.Vector4, `${passed}.xy`, level, `${passed}.z - 2.0 * ${level}`);
            vertex = code.keep("clipmapVertex", unpacked, Type.Vector4);
            code.output(this.height, `${passed}.w`);
        } else {
            const morphed = rings.call(morphedVertex);
            const caches = mayCache(code.state.sharedData.nodeMaterial) ? cachePart.loaded : undefined;
            vertex = caches?.emitVertex(rings, morphed) ?? code.keep("clipmapVertex", morphed, Type.Vector4);
            const sample = stack.call(sampleHeight, `${vertex}.xy`, lodOf(vertex), code.make(Type.Vector3, 0));
            code.output(this.height, `${sample}.r`);
            this.varyingName = code.freeName("v_clipmapTerrain");
            // The level and the factor share a number: PBR, fog and four cascades leave WebGPU no varying to spare.
            const packed = code.make(Type.Vector4, `${vertex}.xy`, `2.0 * ${vertex}.z + ${vertex}.w`, this.height);
            code.varying(this.varyingName, Type.Vector4, packed);
        }
        const q = `${vertex}.xy`;
        code.output(this.worldPosition, rings.call(toWorld, q, this.height));
        code.output(this.uv, rings.call(ringUV, q));
        code.output(this.level, `${vertex}.z`);
        code.output(this.morphFactor, `${vertex}.w`);
        if (this.normal.hasEndpoints) {
            this.emitNormal(rings, stack, vertex);
        }
    }

    /** The vertices choose the level, and a pixel only reads it, unless a failed tile has left a gap between levels. */
    private emitNormal(rings: BlockCode, stack: BlockCode, vertex: string): void {
        const q = `${vertex}.xy`;
        const reach = stack.call(triangleReach, lodOf(vertex));
        const level = `${groundVarying(rings)}.w`;
        if (stack.isFragment) {
            stack.add("#ifdef CLIPMAP_GAPS\n");
            stack.output(this.normal, stack.call(heightNormal, q, rings.call(ringPixelLevel), reach));
            stack.add("#else\n");
            stack.output(this.normal, stack.call(chosenNormal, q, level));
            stack.add("#endif\n");
            return;
        }
        const wanted = rings.call(ringLevelAt, `${rings.clipPosition}.w`);
        stack.atEnd(
            `#ifndef CLIPMAP_COLORLESS\n${level} = ${stack.call(shadingLevel, q, wanted, reach, rings.call(ringLateLevel))};\n#endif\n`,
        );
        if (this.normal.isConnectedInVertexShader) {
            stack.output(this.normal, stack.call(heightNormal, q, lodOf(vertex), 0));
        }
    }
}

/** A vertex is its ring's level, mixed with the next by its morph factor. */
const lodOf = (vertex: string): string => `${vertex}.z + ${vertex}.w`;

registerBlock("ClipmapTerrainBlock", ClipmapTerrainBlock);
