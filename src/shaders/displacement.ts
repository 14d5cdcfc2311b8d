/** What `$` stands for in the functions of each part. */
export const prefixes = {
    rings: "clipmapRings",
    heights: "clipmapHeights",
    imagery: "clipmapImagery",
    scatter: "clipmapScatter",
};

/** A displacement in one shading language. Positions are in the world, less its floating origin. */
export interface IDisplacementCode {
    readonly uniforms: readonly string[];
    readonly samplers: readonly string[];
    /**
     * Expressions for either the `matrix` of an instance, or the `position`, `normal` and `uv` of a vertex.
     * An instance's `traits` are its random value and its fade.
     */
    readonly vertex: IStageCode & Partial<Record<"matrix" | "traits" | "position" | "normal" | "uv", string>>;
    /** Functions of a pixel's position: whether it `isCut` away, its `normal`, a `tint` in sRGB for its colour, and an `overlay` to cover that. */
    readonly fragment?: IStageCode & Partial<Record<"isCut" | "normal" | "tint" | "overlay", string | false>>;
    /** Makes further changes to a stage, whose includes are resolved. */
    finish?(source: string, host: IShaderStage): string;
}

/** One stage of one of Babylon's shaders. */
export interface IShaderStage {
    readonly name: string;
    readonly stage: string;
    readonly isWgsl: boolean;
    /** Whether it is a material's own, rather than a pass's. */
    readonly isLit: boolean;
}

interface IStageCode {
    readonly declarations: string;
    /** What runs before the expressions. */
    readonly statements?: string;
}
