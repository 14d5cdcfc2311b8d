import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { parts } from "../../runtime/parts.js";
import { RingMesh } from "../../runtime/ringMesh.js";
import { Stage, Type, type BlockCode } from "../blockCode.js";
import { onMap } from "../onMap.js";
import { StackBlock } from "../stackBlock.js";

/** The variables that hold a position's place on the map and in the layers' pattern, and the noise there. */
interface IPattern {
    place: string;
    /** On a planet, the level axes there. Layers are laid out as on flat ground, in those axes. */
    axes?: string;
    frame: string;
    noise: string;
}

/** By each position's port, so that two blocks work them out once. */
const patterns = new WeakMap<object, Map<string, IPattern>>();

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

    /** @internal Gives the writer in which `$` is the layers, and this pixel's position, pattern, and normal with y up. */
    protected _useLayers(code: BlockCode): { layers: BlockCode; point: string; normal: string } & IPattern {
        const binding = this._share(code, "layers", () => ({
            prefix: "clipmapLayers",
            check: (mesh) => !!parts.layers.find(mesh) || this._describeMissing(mesh),
            bind: (effect, mesh, _, draw) => parts.layers.find(mesh)?.bind(effect, draw),
        }));
        const layers = code.withPrefix(binding.prefix);
        const [point, normal] = [this.worldPosition, this.worldNormal].map((port) => `${code.expression(port)}.xyz`);
        const known = patterns.get(binding) ?? new Map<string, IPattern>();
        if (!known.has(point)) {
            const planet = code.shape?.functions;
            const place = code.keep("clipmapPlace", onMap(code, this.worldPosition), Type.Vector3);
            const axes = planet && code.keep("clipmapAxes", code.call(planet.levelAxes, `${place}.xy`), "mat3");
            const flat = planet ? code.call(planet.flatten, place) : point;
            const frame = code.keep("clipmapFrame", layers.call(parts.layers.patternFrame, flat), "mat3");
            const forNoise = planet
                ? layers.call(parts.layers.noiseFrame, frame, code.call(planet.alongCube, place))
                : frame;
            const noise = code.keep("clipmapNoise", layers.call(parts.layers.groundNoise, forNoise), Type.Vector3);
            patterns.set(binding, known.set(point, { place, axes, frame, noise }));
        }
        const pattern = known.get(point)!;
        return { layers, point, normal: pattern.axes ? `(${normal} * ${pattern.axes})` : normal, ...pattern };
    }
}
