import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { NegateBlock } from "@babylonjs/core/Materials/Node/Blocks/negateBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { VectorSplitterBlock } from "@babylonjs/core/Materials/Node/Blocks/vectorSplitterBlock.js";
import { ViewDirectionBlock } from "@babylonjs/core/Materials/Node/Blocks/viewDirectionBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { ClipmapCacheBlock } from "../blocks/cache/clipmapCacheBlock.js";
import { ClipmapContourBlock } from "../blocks/clipmapContourBlock.js";
import { ClipmapInfoBlock } from "../blocks/clipmapInfoBlock.js";
import { ClipmapMorphFactorBlock } from "../blocks/clipmapMorphFactorBlock.js";
import { ClipmapRingBlock } from "../blocks/clipmapRingBlock.js";
import { ClipmapRingPositionBlock } from "../blocks/clipmapRingPositionBlock.js";
import { ClipmapStackUVBlock } from "../blocks/clipmapStackUVBlock.js";
import { ClipmapTerrainBlock } from "../blocks/clipmapTerrainBlock.js";
import { ClipmapTextureBlock } from "../blocks/clipmapTextureBlock.js";
import { ClipmapVertexMorphBlock } from "../blocks/clipmapVertexMorphBlock.js";
import { TerrainLayerWeightsBlock } from "../blocks/layers/terrainLayerWeightsBlock.js";
import { gradient, systemValue, wire } from "../terrain/graph.js";

type Port = NodeMaterialConnectionPoint;
type BlockClass = new () => NodeMaterialBlock;

/** Values, by the input's name, that show each block's work on a unit square of uv. */
const values: Record<string, number | number[]> = {
    center: [0.5, 0.5],
    ratio: 8,
    level: 1,
    radius: 0.5,
    spacing: 0.125,
    factor: 0.5,
    interval: 0.2,
    lightDirection: [0.6, -0.7, 0.4],
};

function valueFor({ name, type }: Port, value = values[name]): Port {
    const input = new InputBlock(name, undefined, value === undefined ? type : undefined);
    input.value = Array.isArray(value)
        ? (value.length > 2 ? Vector3 : Vector2).FromArray(value)
        : (value ?? input.value);
    return input.output;
}

function attributeInWorld(name: string, complementW: number): Port {
    const vector = new InputBlock(name).setAsAttribute(name).output;
    const transform = systemValue("world", NodeMaterialSystemValues.World);
    return Object.assign(wire(new TransformBlock(`world ${name}`), { vector, transform }), { complementW }).output;
}

/** Connects a new block's inputs: on a terrain to its live state, and on any other mesh to attributes and values. */
export class DropInputs {
    private readonly blocks: NodeMaterialBlock[];
    /** What all of a drop's inputs of one name share. */
    private readonly shared = new Map<string, Port>();
    /** A drop has its own, which can be renamed along with the block that it feeds. */
    private readonly info = new ClipmapInfoBlock();

    public constructor(
        graph: readonly NodeMaterialBlock[],
        private readonly isTerrain: boolean,
    ) {
        this.blocks = [...graph];
    }

    public connect<T extends NodeMaterialBlock>(block: T): T {
        const inputs =
            block instanceof ClipmapTextureBlock ? [this.isTerrain ? block.worldPosition : block.uv] : block.inputs;
        for (const input of inputs) {
            const live = this.isTerrain ? this.live(input) : undefined;
            const isNeeded = !input.isOptional || input.name === "worldNormal" || block instanceof ClipmapTextureBlock;
            (live ?? (isNeeded ? this.general(input) : undefined))?.connectTo(input);
        }
        return block;
    }

    /** What a terrain has for an input. Its mesh has no attributes. */
    private live(input: Port): Port | undefined {
        const { name, ownerBlock: block } = input;
        if (block instanceof ClipmapRingPositionBlock) {
            return name === "position" ? this.output(ClipmapVertexMorphBlock, "morphed") : this.surface("height");
        }
        if (block instanceof ClipmapCacheBlock) {
            // Something to see, until the costly part is wired in its place.
            return gradient(
                "height as colour",
                { 0: "#3f7a3a", 1200: "#9a8a66", 2400: "#ffffff" },
                this.output(ClipmapTerrainBlock, "height"),
            );
        }
        if (block instanceof ClipmapContourBlock && !input.isOptional) {
            return name === "value" ? this.surface("height") : valueFor(input, 50);
        }
        // Morphing is done in the cells of a ring.
        if (block instanceof ClipmapMorphFactorBlock || block instanceof ClipmapVertexMorphBlock) {
            return name === "spacing"
                ? valueFor(input, 1)
                : this.output(name === "factor" ? ClipmapMorphFactorBlock : ClipmapRingBlock, name);
        }
        if (name === "lightDirection") {
            // Low enough for hills to cast shadows.
            return valueFor(input, [0.9, -0.2, -0.3]);
        }
        if (/^(uv|level|worldPosition|worldNormal)$/.test(name)) {
            return this.surface(name === "worldNormal" ? "normal" : name);
        }
        return this.info.getOutputByName(name) ?? undefined;
    }

    /** An output of the terrain block, or of the small blocks that a graph has in its place. */
    private surface(name: string): Port {
        const feeds = (block: NodeMaterialBlock): boolean => !!block.getOutputByName(name)?.hasEndpoints;
        const standIns = name === "normal" ? [ClipmapTextureBlock] : [ClipmapRingBlock, ClipmapRingPositionBlock];
        const hasTerrain = this.blocks.some((block) => block instanceof ClipmapTerrainBlock);
        const standIn = this.blocks.find((block) => standIns.some((type) => block instanceof type) && feeds(block));
        return standIn && !hasTerrain ? standIn.getOutputByName(name)! : this.output(ClipmapTerrainBlock, name);
    }

    private general(input: Port): Port {
        const { name } = input;
        switch (name) {
            case "stackUV":
                return this.stackUV();
            case "weights":
            case "layers":
                return this.output(TerrainLayerWeightsBlock, name);
            case "uv":
            case "position":
                return this.once("uv", () => new InputBlock("uv").setAsAttribute("uv").output);
            case "value":
                return wire(new VectorSplitterBlock("position"), { xyzw: this.worldPosition() }).x;
            case "worldPosition":
                return this.worldPosition();
            case "worldNormal":
                return this.once(name, () => attributeInWorld("normal", 0));
            case "origin":
                return this.camera();
            case "direction": {
                const inputs = { worldPosition: this.worldPosition(), cameraPosition: this.camera() };
                const toCamera = wire(new ViewDirectionBlock("to camera"), inputs);
                return wire(new NegateBlock("from camera"), { value: toCamera.output }).output;
            }
            default:
                return this.once(name, () => valueFor(input));
        }
    }

    /** It is read from a clipmap, so on any mesh its ratio is that clipmap's. */
    private stackUV(): Port {
        this.shared.set("ratio", this.info.ratio);
        return this.connect(new ClipmapStackUVBlock()).stackUV;
    }

    private worldPosition(): Port {
        const name = "worldPosition";
        return this.isTerrain ? this.surface(name) : this.once(name, () => attributeInWorld("position", 1));
    }

    private camera(): Port {
        return this.once("camera", () => systemValue("cameraPosition", NodeMaterialSystemValues.CameraPosition));
    }

    /** An output of the graph's block of a class, or of a new one. */
    private output(blockClass: BlockClass, name: string): Port {
        const isWired = ({ inputs }: NodeMaterialBlock): boolean =>
            inputs.every((input) => input.isOptional || input.isConnected);
        let block = this.blocks.find((each) => each instanceof blockClass && isWired(each));
        if (!block) {
            this.blocks.push((block = this.connect(new blockClass())));
        }
        return block.getOutputByName(name)!;
    }

    private once(key: string, create: () => Port): Port {
        this.shared.set(key, this.shared.get(key) ?? create());
        return this.shared.get(key)!;
    }
}
