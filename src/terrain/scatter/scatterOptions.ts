import { Logger } from "@babylonjs/core/Misc/logger.js";
import { findUnknownKey } from "../../core/checkKeys.js";
import { check } from "../../core/checks.js";
import type { LayerCover } from "../../core/layers/layerCover.js";
import { completeRules, type CompleteRules, type IScatterRules } from "../../core/scatter/rules.js";
import type { IClipmapSource } from "../../core/source.js";
import type { IScatterModelOptions } from "./levels.js";
import { readCollider, type IScatterCollider } from "./touch/collider.js";
import { coverDensity } from "./touch/scatterPicker.js";

/** The options of a `TerrainScatter` that name no other scatter. */
export interface IScatterOptions extends IScatterRules, IScatterModelOptions {
    /** The name of the terrain's layer to stand on, or several. Instances thin out as other layers take over. */
    layer?: string | readonly string[];
    /** Data or imagery whose first channel, from 0 to 1, multiplies `density`. It lies as a splat map does, and is 0 elsewhere. */
    densityMap?: IClipmapSource;
    /**
     * Whether the impostor's colour goes on over the distant ground, wherever instances would be. By default it does where
     * there is an impostor and `range` is 400 or more.
     */
    colorsGround?: boolean;
    /** Whether the scene's picks hit instances. By default they do unless `density` is 0.25 or more, as that of grass is. */
    isPickable?: boolean;
    /** The shape that the terrain's `TerrainColliders` give the instances near their targets. `true` is the mesh's triangles. */
    collider?: boolean | IScatterCollider;
}

const optionNames: readonly (keyof IScatterOptions | "avoid")[] = [
    ...(["density", "height", "slope", "layer", "densityMap", "avoid", "clumping", "clumpSize", "seed"] as const),
    ...(["mesh", "scale", "turn", "lean", "lift", "variation", "wind"] as const),
    ...(["range", "lods", "impostor", "shadowLod", "thinFrom", "colorsGround", "isPickable", "collider"] as const),
];

/** @internal */
export interface IScatterSettings {
    readonly rules: CompleteRules;
    readonly layerNames: readonly string[];
    readonly isPickable: boolean;
    readonly collider: IScatterCollider | null;
}

/** @internal Checks the options that need no model, and fills in their defaults. */
export function readScatterOptions(
    name: string,
    options: IScatterOptions & { avoid?: unknown },
    cover: LayerCover | null,
): IScatterSettings {
    check(!!options?.mesh, "mesh", "a mesh, or a transform node with meshes under it", options?.mesh);
    // No refusal, as programs keep settings of their own in the same object.
    const unknown = findUnknownKey(`The scatter "${name}"`, options, optionNames);
    if (unknown) {
        Logger.Warn(unknown);
    }
    const rules = completeRules(name, options);
    const { layer, colorsGround, isPickable = rules.density < coverDensity } = options;
    check(typeof (colorsGround ?? true) === "boolean", "colorsGround", "true or false", colorsGround);
    check(typeof isPickable === "boolean", "isPickable", "true or false", isPickable);
    const layerNames = layer === undefined ? [] : checkLayers(layer, cover);
    return { rules, layerNames, isPickable, collider: readCollider(options.collider) };
}

function checkLayers(layer: string | readonly string[], cover: LayerCover | null): readonly string[] {
    check(!!cover, "layer", "left out until the terrain has TerrainLayers", layer);
    const names = [layer].flat();
    const expected = `one or more of ${cover.names.map((name) => JSON.stringify(name)).join(", ")}`;
    check(names.length > 0 && names.every((name) => cover.names.includes(name)), "layer", expected, layer);
    return names;
}
