import type { Material } from "@babylonjs/core/Materials/material.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { ICachePlan } from "../../runtime/cache/cachePlan.js";
import type { TerrainCaches } from "../../runtime/cache/terrainCaches.js";
import type { BlockCode } from "../blockCode.js";
import type { IBinding } from "../boundBlock.js";

export const cacheSizes = [64, 128, 256, 512, 1024, 2048, 4096];

export const cacheContents = { automatic: 0, color: 1, data: 2 };

/** Gives a block's binding to its build. */
export type Share = <T extends IBinding>(binding: T) => T;

/** A cache block, as its shader code sees it. */
export type ICacheBlock = NodeMaterialBlock &
    Readonly<
        Record<"input" | "rgba" | "rgb" | "value" | "r" | "g" | "b" | "a" | "level", NodeMaterialConnectionPoint>
    > &
    Readonly<Record<"spacing" | "stackSize" | "content", number>>;

export interface ICachePart {
    readonly TerrainCaches: typeof TerrainCaches;
    plansOf(material: Material | null): readonly ICachePlan[];
    /** Keeps the terrain block's vertex in a variable: `morphed`, but for a draw into a cache. */
    emitVertex(rings: BlockCode, morphed: string): string;
    emitCache(block: ICacheBlock, code: BlockCode, share: Share): void;
}

/** All that caches need besides their blocks, which only their users load. It comes with layers, or with a first build. */
export const cachePart: { loaded?: ICachePart } = {};

/** Whether a graph has a block that may want a cache. */
export function mayCache(material: Material | null): boolean {
    return !!(material as { attachedBlocks?: object[] } | null)?.attachedBlocks?.some((block) => "_mayCache" in block);
}
