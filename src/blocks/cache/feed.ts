import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { ICacheReading } from "../../runtime/cache/cachePlan.js";
import { StackBlock } from "../stackBlock.js";

type Port = NodeMaterialConnectionPoint;

const { World, FogColor, MaterialAlpha, DeltaTime } = NodeMaterialSystemValues;

/** Why a texel cannot be drawn once and for all, by the class of a block that feeds it, less "Block". */
const faults: [classes: RegExp, reason: string][] = [
    [/^(FragCoord|FrontFacing|Screen\w+|Fresnel|ViewDirection|Fog|Reflection\w*|Refraction)$/, "depends on the camera"],
    [
        /^(CurrentScreen|SceneDepth|DepthSource|PrePassTexture|AmbientOcclusion|ImageProcessing)$/,
        "depends on the camera",
    ],
    [/^(Derivative|HeightToNormal|PerturbNormal)$/, "compares pixels on the screen, and so depends on the camera"],
    [/^(Light|LightInformation|PBRMetallicRoughness)$/, "depends on the lights and the camera"],
    [/^(Voxel|DistanceField)\w+$/, "reads a volume that follows the camera"],
    [/^Clipmap(Ring|RingPosition|Info)$/, "follows the camera. Take the ground from a ClipmapTerrainBlock"],
];

export const isTerrainBlock = (block: NodeMaterialBlock): boolean => block.getClassName() === "ClipmapTerrainBlock";

/** The output that an input has its value from, through any elbows and teleports. */
export function originOf(input: Port | null): Port | null {
    const output = input?.connectedPoint ?? null;
    const block = output?.ownerBlock as (NodeMaterialBlock & { entryPoint?: NodeMaterialBlock }) | undefined;
    const before = block?.getClassName() === "ElbowBlock" ? block : block?.entryPoint;
    return before ? originOf(before.inputs[0]) : output;
}

/** The blocks whose values go into some inputs. */
export class Feed {
    public readonly blocks: NodeMaterialBlock[];
    /** The inputs that the values pass through. */
    private readonly ports: Set<Port>;

    public constructor(inputs: readonly Port[]) {
        const blocks = new Set<NodeMaterialBlock>();
        const ports = (this.ports = new Set(inputs));
        for (const port of ports) {
            const block = originOf(port)?.ownerBlock;
            // A loop's body ends in blocks that store a value, and have no output.
            const body = block?.isLoop ? block.getOutputByName("loopID")!.connectedBlocks : [];
            for (const each of block ? [block, ...body.filter(({ outputs }) => outputs.length === 0)] : []) {
                blocks.add(each);
                each.inputs.forEach((input) => ports.add(input));
            }
        }
        this.blocks = [...blocks];
    }

    public get terrain(): NodeMaterialBlock | undefined {
        return this.blocks.find(isTerrainBlock);
    }

    /** Whether the terrain's world position goes only to the library's blocks. */
    public get isLocal(): boolean {
        const isOurs = (port: Port): boolean => port.ownerBlock instanceof StackBlock && port.name === "worldPosition";
        const isWorld = (block: NodeMaterialBlock): boolean => (block as InputBlock).systemValue === World;
        return (
            !this.blocks.some(isWorld) &&
            [...this.ports].every(
                (port) => !port.connectedPoint || isOurs(port) === isFromTerrain(port, "worldPosition"),
            )
        );
    }

    /** The terrain's heights come first. */
    public get readings(): ICacheReading[] {
        const readers = this.blocks.filter((block) => block instanceof StackBlock);
        return [...readers.filter(isTerrainBlock), ...readers.filter((block) => !isTerrainBlock(block))].map(readingOf);
    }

    /** Names the first block that keeps the value from being cached, and says why. */
    public describeFault(): string | null {
        for (const block of this.blocks) {
            const used = [...this.ports].map(originOf).filter((output) => output?.ownerBlock === block);
            const reason = faultOf(block, used as Port[]);
            if (reason) {
                return `${block.getClassName()} "${block.name}", which ${reason}`;
            }
        }
        return null;
    }
}

export function isFromTerrain(input: Port | null, output: string): boolean {
    const origin = originOf(input);
    return origin?.name === output && isTerrainBlock(origin.ownerBlock);
}

export function readingOf(block: StackBlock): ICacheReading {
    const isByPosition = isTerrainBlock(block) || isFromTerrain(block.getInputByName("worldPosition"), "worldPosition");
    return {
        by: isByPosition ? "position" : isFromTerrain(block.getInputByName("uv"), "uv") ? "uv" : "other",
        find: (mesh) => block._findClipmap(mesh, mesh.getScene()),
    };
}

function faultOf(block: NodeMaterialBlock, used: Port[]): string | undefined {
    if (block.isInput) {
        const { isAttribute, isSystemValue, systemValue, animationType } = block as InputBlock;
        if (animationType || systemValue === DeltaTime) {
            return "changes with the time";
        }
        if (isSystemValue && ![World, FogColor, MaterialAlpha].includes(systemValue!)) {
            return "depends on the camera";
        }
        return isAttribute ? "is a mesh's attribute. Take the ground from a ClipmapTerrainBlock" : undefined;
    }
    const moving = /^Clipmap(Terrain|Texture|Cache)Block$/.test(block.getClassName())
        ? used.find(({ name }) => name === "level" || name === "morphFactor")
        : undefined;
    if (moving) {
        return `gives its ${moving.name}, and that depends on the camera`;
    }
    if (block.getInputByName("farColor")?.isConnected) {
        return "fades into its farColor with the distance from the camera";
    }
    return faults.find(([classes]) => classes.test(block.getClassName().replace(/Block$/, "")))?.[1];
}
