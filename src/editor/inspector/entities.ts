import type { Scene } from "@babylonjs/core/scene.js";
import { ClipmapManager } from "../../runtime/clipmapManager.js";
import { StreamedObject } from "../../runtime/streamedObject.js";
import { ClipmapGround } from "../../terrain/clipmapGround.js";

/** What the scene explorer lists under "Clipmaps". */
export type Entity = ClipmapGround | StreamedObject;

export function isEntity(value: unknown): value is Entity {
    return value instanceof ClipmapGround || value instanceof StreamedObject;
}

/** The scene's terrains, and the clipmaps that belong to none. */
export function rootsOf(scene: Scene): Entity[] {
    return [...new Set(ClipmapManager.Get(scene)._objects.map((object) => (object._owner as Entity) ?? object))];
}

export function childrenOf(entity: Entity): StreamedObject[] {
    return entity instanceof ClipmapGround ? entity._views.clipmaps : [];
}

/** The clipmaps that an entity stands for. */
export function clipmapsOf(entity: Entity): StreamedObject[] {
    return entity instanceof ClipmapGround ? childrenOf(entity) : [entity];
}
