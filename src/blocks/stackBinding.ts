import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Source, SourceKind } from "../core/source.js";
import type { ICacheDraw } from "../runtime/cache/cachePlan.js";
import { RingMesh } from "../runtime/ringMesh.js";
import type { IShapeCode } from "../runtime/shape.js";
import type { TextureClipmap } from "../runtime/textureClipmap.js";
import { stackNames, type IStackNames } from "../shaders/stackState.js";
import type { BlockCode } from "./blockCode.js";
import type { IBinding } from "./boundBlock.js";

/** A block as the binding of its texture clipmap sees it. */
export interface IStackReader {
    readonly name: string;
    /** The mesh that the block was last asked to draw, which a new build is made to fit. */
    _lastMesh: AbstractMesh | undefined;
    /** The vertex attribute that the block reads by; `null` if it reads by position, and `undefined` if that is unknown. */
    readonly _attribute?: string | null;
    _findClipmap(mesh: AbstractMesh | undefined, scene: Scene): TextureClipmap | undefined;
    /** What to say when `_findClipmap` finds none. */
    _describeMissing(mesh: AbstractMesh | undefined): string;
}

/** Which kind a shared material is built for where its meshes differ. Heights are what a block finds for lack of a map. */
const ranks: Record<SourceKind, number> = { heights: 0, data: 1, imagery: 2 };

/** Points the next build at a mesh, or says why not: a build that another mesh would undo would be made in every frame. */
function refit(material: NodeMaterial, mesh: AbstractMesh | undefined): false | string {
    const scene = material.getScene();
    const readers = material.attachedBlocks.filter((block) => "_lastMesh" in block) as unknown as IStackReader[];
    for (const other of material.getBindedMeshes()) {
        if (RingMesh.Of(mesh)?.shape && !RingMesh.Of(other)?.shape) {
            return `The planet "${mesh!.name}" cannot share the material "${material.name}" with "${other.name}". Give it a clone.`;
        }
        for (const reader of readers) {
            const [own, theirs] = [mesh, other].map((each) => reader._findClipmap(each, scene)?.source.kind);
            if (own && theirs && ranks[own] < ranks[theirs]) {
                return (
                    `"${mesh?.name}" and "${other.name}" cannot share the material "${material.name}": its block ` +
                    `"${reader.name}" finds ${own} on one and ${theirs} on the other. Give "${mesh?.name}" a map of ` +
                    `${theirs} with that name, or a material of its own.`
                );
            }
        }
    }
    readers.forEach((reader) => (reader._lastMesh = mesh));
    return false;
}

/** Tells a clipmap of a mesh that reads it, so that it can find its centre there. */
function introduce({ _meshFocus: focus }: TextureClipmap, mesh: AbstractMesh, attribute?: string | null): void {
    const terrain = RingMesh.Of(mesh)?.heights._viewer;
    if (terrain) {
        focus.terrainFocus = terrain.position;
    } else if (attribute !== undefined) {
        focus.add(mesh, attribute);
    }
}

/** A texture clipmap's state and textures in a shader. */
export class StackBinding implements IBinding {
    private readonly names: IStackNames;
    private readers: IStackReader[] = [];

    /** `kind` and `shape` are what the shader's code was written for. */
    public constructor(
        public readonly prefix: string,
        public readonly kind: SourceKind,
        private readonly shape: IShapeCode | undefined,
    ) {
        this.names = stackNames(prefix);
    }

    /** Gives a reader the writer in which `$` is this clipmap. */
    public add(reader: IStackReader, block: BlockCode): BlockCode {
        this.readers = [...new Set([...this.readers, reader])];
        return block.withPrefix(this.prefix);
    }

    public check(mesh: AbstractMesh | undefined, material: NodeMaterial): boolean | string {
        let first: TextureClipmap | undefined;
        const shape = RingMesh.Of(mesh)?.shape?.code;
        let fits = shape === this.shape;
        for (let index = 0; index < this.readers.length; index++) {
            const reader = this.readers[index];
            const clipmap = reader._findClipmap(mesh, material.getScene());
            if (!clipmap) {
                return reader._describeMissing(mesh);
            }
            if (!(clipmap.source as Source).body !== !shape) {
                return (
                    `The block "${reader.name}" cannot read "${clipmap.name}" on "${mesh?.name}": a planet and its maps ` +
                    `go only with each other. A planet takes a source through addMap.`
                );
            }
            reader._lastMesh = mesh;
            if (mesh && !clipmap._viewer && !clipmap._hasOwnFocus && mesh.getScene() === clipmap.getScene()) {
                introduce(clipmap, mesh, reader._attribute);
            }
            fits &&= clipmap === (first ??= clipmap) && clipmap.source.kind === this.kind;
        }
        return fits || refit(material, mesh);
    }

    public bind(effect: Effect, mesh: AbstractMesh | undefined, material: NodeMaterial, draw?: ICacheDraw): void {
        const clipmap = this.readers[0]._findClipmap(mesh, material.getScene());
        if (clipmap && draw) {
            draw.bindStack(clipmap, effect, this.names);
        } else {
            clipmap?._bind(effect, this.names);
        }
    }
}
