import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { SourceKind } from "../core/source.js";
import { RingMesh } from "../runtime/ringMesh.js";
import type { TextureClipmap } from "../runtime/textureClipmap.js";
import { ringNames } from "../shaders/rings.js";
import type { BlockCode } from "./blockCode.js";
import { BoundBlock } from "./boundBlock.js";
import { PassBinding } from "./passBinding.js";
import { StackBinding } from "./stackBinding.js";

const ringPrefix = "clipmapRings";
const names = ringNames(ringPrefix);

/** A block that reads the terrain being drawn: its rings, its heights, or both. */
export abstract class StackBlock extends BoundBlock {
    /** @internal */
    public _lastMesh: AbstractMesh | undefined = undefined;

    /** @internal */
    public _findClipmap(mesh: AbstractMesh | undefined, scene: Scene): TextureClipmap | undefined {
        return mesh?.getScene() === scene ? RingMesh.Of(mesh)?.heights : undefined;
    }

    /** @internal */
    public _describeMissing(mesh: AbstractMesh | undefined): string {
        return (
            `${this.getClassName()} "${this.name}" can only draw a ClipmapTerrain, but its material is on ` +
            `${mesh ? `the mesh "${mesh.name}"` : "no mesh"}. Assign the material to terrain.material.`
        );
    }

    /** @internal Gives the writer in which `$` is this block's clipmap, and what that clipmap holds. */
    public _useStack(code: BlockCode): { stack: BlockCode; kind: SourceKind } {
        const { nodeMaterial, scene } = code.state.sharedData;
        const mesh = this._lastMesh ?? nodeMaterial.getBindedMeshes()[0];
        const clipmap = this._findClipmap(mesh, scene);
        // Until a block finds its clipmap, the terrain's heights are the best guess. A wrong one costs a second build.
        const key = !clipmap || clipmap === RingMesh.Of(mesh)?.heights ? "heights" : clipmap;
        const kind = clipmap?.source.kind ?? "heights";
        const binding = this._share(code, key, () => new StackBinding(code.freeName("clipmapData"), kind, code.shape));
        return { stack: binding.add(this, code), kind };
    }

    /** @internal Gives the writer in which `$` is the rings of the terrain being drawn. */
    protected _useRings(code: BlockCode): BlockCode {
        const { prefix } = this._share(code, "rings", () => ({
            prefix: ringPrefix,
            check: (mesh) => !!RingMesh.Of(mesh) || this._describeMissing(mesh),
            bind: (effect, mesh, _, draw) =>
                draw ? draw.bindRings(effect, names) : RingMesh.Of(mesh)?.bind(effect, names),
        }));
        const rings = code.withPrefix(prefix);
        this._share(code, "passes", () => new PassBinding(rings, (stage) => this._useStack(stage).stack));
        return rings;
    }
}
