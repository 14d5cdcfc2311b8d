import { sampleHeight } from "../shaders/generated/heights.js";
import { toWorld, upAt } from "../shaders/generated/mapping.js";
import { chosenNormal, heightNormal, shadingLevel, triangleReach } from "../shaders/generated/normals.js";
import { ringLateLevel, ringLevelAt, ringPixelLevel, ringUV } from "../shaders/generated/rings.js";
import { morphedVertex } from "../shaders/generated/terrain.js";
import { Stage, Type, type BlockCode } from "./blockCode.js";
import { cachePart, mayCache } from "./cache/cachePart.js";
import { registerBlock } from "./clipmapBlock.js";
import { knownPlaces } from "./onMap.js";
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
    /** In world space. Its dot product with `normal` is the cosine of the slope, on a planet too. */
    public readonly up = this._output("up", Type.Vector4);
    /** On a planet, in degrees from −180 to 180. Otherwise 0. */
    public readonly longitude = this._output("longitude", Type.Float);
    /** On a planet, in geodetic degrees. Otherwise 0. */
    public readonly latitude = this._output("latitude", Type.Float);
    /** How far the ground is under a planet's sea, or 0. There `worldPosition` and `normal` are the sea's. */
    public readonly seaDepth = this._output("seaDepth", Type.Float);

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
        this.emitPlace(stack, q);
        if (this.normal.hasEndpoints) {
            this.emitNormal(rings, stack, vertex);
        }
    }

    private emitPlace(stack: BlockCode, q: string): void {
        const planet = stack.shape?.functions;
        if (planet || this.seaDepth.hasEndpoints) {
            stack.output(this.seaDepth, planet ? stack.call(planet.seaDepth, this.height) : 0);
        }
        if (planet) {
            const drawn = `${stack.expression(this.height)} + ${stack.expression(this.seaDepth)}`;
            knownPlaces.set(this.worldPosition, stack.make(Type.Vector3, q, drawn));
        }
        if (planet || this.up.hasEndpoints) {
            const up = planet ? `${stack.call(planet.levelAxes, q)}[1]` : stack.call(upAt, q);
            stack.output(this.up, stack.make(Type.Vector4, up, 0));
        }
        [this.longitude, this.latitude].forEach((port, index) => {
            if (port.hasEndpoints) {
                stack.output(port, planet ? `${stack.call(planet.lonLat, q)}[${index}]` : 0);
            }
        });
    }

    /** The vertices choose the level, and a pixel only reads it, unless a failed tile has left a gap between levels. */
    private emitNormal(rings: BlockCode, stack: BlockCode, vertex: string): void {
        const q = `${vertex}.xy`;
        const reach = stack.call(triangleReach, lodOf(vertex));
        const level = `${groundVarying(rings)}.w`;
        const overSea = stack.shape?.functions.overSea;
        const output = (normal: string): void =>
            stack.output(this.normal, overSea ? stack.call(overSea, normal, this.up, this.seaDepth) : normal);
        if (stack.isFragment) {
            stack.add("#ifdef CLIPMAP_GAPS\n");
            output(stack.call(heightNormal, q, rings.call(ringPixelLevel), reach));
            stack.add("#else\n");
            output(stack.call(chosenNormal, q, level));
            stack.add("#endif\n");
            return;
        }
        const wanted = rings.call(ringLevelAt, `${rings.clipPosition}.w`);
        stack.atEnd(
            `#ifndef CLIPMAP_COLORLESS\n${level} = ${stack.call(shadingLevel, q, wanted, reach, rings.call(ringLateLevel))};\n#endif\n`,
        );
        if (this.normal.isConnectedInVertexShader) {
            output(stack.call(heightNormal, q, lodOf(vertex), 0));
        }
    }
}

/** A vertex is its ring's level, mixed with the next by its morph factor. */
const lodOf = (vertex: string): string => `${vertex}.z + ${vertex}.w`;

registerBlock("ClipmapTerrainBlock", ClipmapTerrainBlock);
