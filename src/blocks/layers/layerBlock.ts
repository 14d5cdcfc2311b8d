import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { parts } from "../../runtime/parts.js";
import { RingMesh } from "../../runtime/ringMesh.js";
import { Stage, Type, type BlockCode } from "../blockCode.js";
import { StackBlock } from "../stackBlock.js";

/** The variable that holds the noise at each position's port, so that two blocks read it once. */
const noises = new WeakMap<object, Map<string, string>>();

/** A block that reads the `TerrainLayers` of the terrain being drawn. */
export abstract class LayerBlock extends StackBlock {
    public readonly worldPosition = this._input("worldPosition", [Type.Vector4, Type.Vector3]);
    /** The ground's own normal, which tells how steep it is. */
    public readonly worldNormal = this._input("worldNormal", [Type.Vector4, Type.Vector3]);

    /** @internal */
    protected override readonly _part = "layers";

    public constructor(name: string) {
        super(name, Stage.Fragment);
    }

    /** @internal */
    public override _describeMissing(mesh: AbstractMesh | undefined): string {
        return RingMesh.Of(mesh)
            ? `${this.getClassName()} "${this.name}" wants layers, but the terrain "${mesh!.name}" has none. ` +
                  `Give it some with TerrainLayers.CreateAsync.`
            : super._describeMissing(mesh);
    }

    /** @internal Gives the writer in which `$` is the layers, and this pixel's position, normal and noise. */
    protected _useLayers(code: BlockCode): { layers: BlockCode; point: string; normal: string; noise: string } {
        const binding = this._share(code, "layers", () => ({
            prefix: "clipmapLayers",
            check: (mesh) => !!parts.layers.find(mesh) || this._describeMissing(mesh),
            bind: (effect, mesh) => parts.layers.find(mesh)?.bind(effect),
        }));
        const layers = code.withPrefix(binding.prefix);
        const [point, normal] = [this.worldPosition, this.worldNormal].map((port) => `${code.expression(port)}.xyz`);
        const known = noises.get(binding) ?? new Map<string, string>();
        const noise =
            known.get(point) ?? code.keep("clipmapNoise", layers.call(parts.layers.groundNoise, point), Type.Vector3);
        noises.set(binding, known.set(point, noise));
        return { layers, point, normal, noise };
    }
}
