import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { check, checkIdentifier } from "../../core/checks.js";

/** Numbers, or one of Babylon's vectors, colours or quaternions. */
export type VoxelVector = ArrayLike<number> | { asArray(): ArrayLike<number> };

/** Shader code that defines `generate(voxel, voxelSize)`, from an integer 3-vector and a float to a 4-vector. */
export interface IVoxelShaderGenerator {
    /** For WebGL2: `vec4 generate(ivec3 voxel, float voxelSize) { … }`. */
    glsl?: string;
    /** For WebGPU: `fn generate(voxel: vec3i, voxelSize: f32) -> vec4f { … }`. */
    wgsl?: string;
    /** Floats and vectors of them. They are declared for you: as `name` in GLSL, and as `uniforms.name` in WGSL. */
    uniforms?: Record<string, number | VoxelVector>;
    /** Declared for you too. In WGSL each has a sampler, `nameSampler`. */
    textures?: Record<string, BaseTexture>;
}

/**
 * Gives a voxel's value, or its four channels. The arrays that it is given are reused. Declaring `readCoarser`, with no
 * default value, seeds each level from the next; it is `null` at the coarsest.
 */
export type VoxelFunction = (
    voxel: readonly number[],
    voxelSize: number,
    readCoarser: ((voxel: ArrayLike<number>) => readonly number[]) | null,
) => number | ArrayLike<number>;

/** @internal Checks a vector of from `fewest` to `most` finite numbers, and copies it. */
export function toNumbers(option: string, value: number | VoxelVector, fewest: number, most = fewest): number[] {
    const list = typeof value === "number" ? [value] : ((value as { asArray?(): number[] })?.asArray?.() ?? value);
    const numbers = Array.from((list as ArrayLike<number>) ?? []);
    const count = fewest === most ? fewest : `${fewest} to ${most}`;
    const isValid = numbers.length >= fewest && numbers.length <= most && numbers.every(Number.isFinite);
    check(
        isValid,
        option,
        most > 1 ? `${count} finite numbers` : "a finite number",
        numbers.length > 1 ? `[${numbers}]` : value,
    );
    return numbers;
}

/** @internal */
export function dimensionOf(texture: BaseTexture): GPUTextureViewDimension {
    return texture.isCube ? "cube" : texture.is3D ? "3d" : texture.is2DArray ? "2d-array" : "2d";
}

/** @internal A shader generator's code in the running language, with its parameters as they are now. */
export class ShaderGenerator {
    public readonly code: string;
    public readonly uniforms = new Map<string, number[]>();
    public readonly textures = new Map<string, BaseTexture>();
    /** Whether a texture may hold something new, which the engine may not have sent yet. */
    public areTexturesNew = true;

    public constructor(generator: IVoxelShaderGenerator, isWgsl: boolean) {
        const isShader = typeof (generator?.glsl ?? generator?.wgsl) === "string";
        check(isShader, "generator", "{ glsl, wgsl }, a function, or null for an empty volume", generator);
        const language = isWgsl ? "wgsl" : "glsl";
        const code = generator[language];
        const expected = `${language.toUpperCase()} code, because this engine runs ${isWgsl ? "WebGPU" : "WebGL2"}`;
        check(typeof code === "string", `generator.${language}`, expected, code);
        this.code = code;
        for (const [name, value] of Object.entries(generator.uniforms ?? {})) {
            this.uniforms.set(
                checkIdentifier("The name of a uniform", name),
                toNumbers(`The uniform ${name}`, value, 1, 4),
            );
        }
        for (const [name, texture] of Object.entries(generator.textures ?? {})) {
            this.textures.set(checkIdentifier("The name of a texture", name), checkTexture(name, texture));
        }
    }

    public get isSeeded(): boolean {
        return /\breadCoarser\s*\(/.test(this.code);
    }

    /** Says whether the value is new. */
    public setUniform(name: string, value: number | VoxelVector): boolean {
        const old = declared(this.uniforms, "uniforms", name);
        const numbers = toNumbers(`The uniform ${name}`, value, old.length);
        this.uniforms.set(name, numbers);
        return numbers.some((number, index) => number !== old[index]);
    }

    /** Says whether the texture is new. */
    public setTexture(name: string, texture: BaseTexture): boolean {
        const old = declared(this.textures, "textures", name);
        const [expected, received] = [old, checkTexture(name, texture)].map(dimensionOf);
        check(expected === received, `The dimension of the texture ${name}`, `"${expected}"`, received);
        this.textures.set(name, texture);
        return texture !== old;
    }

    /** Whether all textures have loaded. Throws if one never will. */
    public areTexturesReady(): boolean {
        for (const [name, texture] of this.textures) {
            if (texture.loadingError) {
                throw new Error(`its texture ${name}, "${texture.name}", did not load`);
            }
            if (!texture.isReady()) {
                return false;
            }
        }
        return true;
    }

    /** A compiler's message, with the line of the user's code that it is about. */
    public describe(line: number, message: string): string {
        const text = this.code.split("\n")[line - 1];
        return text === undefined
            ? `${message} (is generate(voxel, voxelSize) defined, and does it return a 4-vector?)`
            : `line ${line}: ${message}\n    ${text.trim()}`;
    }
}

function checkTexture(name: string, texture: BaseTexture): BaseTexture {
    check(typeof texture?.getInternalTexture === "function", `The texture ${name}`, "a texture", texture);
    return texture;
}

function declared<T>(parameters: Map<string, T>, kind: string, name: string): T {
    const expected = `one of the generator's ${kind} (${[...parameters.keys()].join(", ") || "it has none"})`;
    check(parameters.has(name), "name", expected, name);
    return parameters.get(name)!;
}
