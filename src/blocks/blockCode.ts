// The one file that touches the internal members of Babylon's build state.
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { NodeMaterialBlockConnectionPointTypes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { mendTextureMatrices } from "../runtime/passes/language.js";
import { RingMesh } from "../runtime/ringMesh.js";
import type { IShapeCode } from "../runtime/shape.js";
import { onlyIf, withNeeds, withPrefix, type IShaderFunction } from "../shaders/shaderFunction.js";
import { describeExcess, listTextures, type TextureUse } from "./textureLimit.js";
import { watchUniforms, type UniformOwners } from "./uniformLimit.js";

export const Type = NodeMaterialBlockConnectionPointTypes;
export type Type = NodeMaterialBlockConnectionPointTypes;
export const Stage = NodeMaterialBlockTargets;
export type Stage = NodeMaterialBlockTargets;

/** An expression, a port's variable, or a float. */
export type Operand = string | number | NodeMaterialConnectionPoint;

/** What our blocks share in a build, and what they take of a device's limits. */
interface IUse {
    /** In a pixel. */
    readonly textures: TextureUse;
    readonly uniforms: UniformOwners;
    /** That of the ground that the build is for, unless it is a plane. */
    readonly shape: IShapeCode | undefined;
    /** Of the finished code of a pixel. */
    rewrite?: (source: string) => string;
}

const uses = new WeakMap<object, IUse>();

/** The first call of a build has its use checked against the limits, and its code mended, as it ends. */
function useOf({ sharedData }: NodeMaterialBuildState): IUse {
    if (!uses.has(sharedData)) {
        const { nodeMaterial } = sharedData;
        const drawn = nodeMaterial.attachedBlocks.map((block) => Reflect.get(block, "_lastMesh")).find(Boolean);
        const shape = RingMesh.Of(drawn ?? nodeMaterial.getBindedMeshes()[0])?.shape?.code;
        const use: IUse = { textures: new Map(), uniforms: new Map(), shape };
        uses.set(sharedData, use);
        watchUniforms(nodeMaterial, use.uniforms);
        const emitErrors = sharedData.emitErrors.bind(sharedData);
        sharedData.emitErrors = () => {
            const vertex = nodeMaterial["_vertexCompilationState"];
            vertex.compilationString = vertex._builtCompilationString = mendTextureMatrices(
                vertex._builtCompilationString,
            );
            const fragment = nodeMaterial["_fragmentCompilationState"];
            if (use.rewrite) {
                fragment.compilationString = fragment._builtCompilationString = use.rewrite(
                    fragment._builtCompilationString,
                );
            }
            const excess = use.textures.size > 0 && describeExcess(sharedData, use.textures);
            if (excess) {
                sharedData.raiseBuildError(excess);
            }
            return emitErrors();
        };
    }
    return uses.get(sharedData)!;
}

/** Writes one block's statements into one stage of a shader, in that shader's language. */
export class BlockCode {
    /**
     * @param prefix what `$` stands for in functions and expressions
     * @param define what those with a `$` are declared under
     * @param isCounted whether their textures count towards the device's limit
     */
    public constructor(
        public readonly state: NodeMaterialBuildState,
        private readonly block: NodeMaterialBlock,
        private readonly prefix = "",
        private readonly define = "",
        private readonly isCounted = true,
    ) {}

    public get isWgsl(): boolean {
        return this.state.shaderLanguage === ShaderLanguage.WGSL;
    }

    /** Absent where the build is for a plane. */
    public get shape(): IShapeCode | undefined {
        return useOf(this.state).shape;
    }

    public get isFragment(): boolean {
        return this.state.target === Stage.Fragment;
    }

    /** The vertex's position in clip space, which only statements `atEnd` can count on. */
    public get clipPosition(): string {
        return this.isWgsl ? "vertexOutputs.position" : "gl_Position";
    }

    /** The same writer, for the functions and uniforms that have another prefix. */
    public withPrefix(prefix: string): BlockCode {
        return new BlockCode(this.state, this.block, prefix);
    }

    /** The same writer, for a clipmap that a shader has only under a define. */
    public under(define: string, { isCounted = true } = {}): BlockCode {
        return new BlockCode(this.state, this.block, this.prefix, define, isCounted);
    }

    /** Those that a pixel of the finished build reads, as the scene stands. */
    public countTextures(): number {
        return listTextures(this.state.sharedData, useOf(this.state).textures).count;
    }

    /** The same writer for the fragment stage, which a block of the vertex stage can add functions and an ending to. */
    public inFragment(): BlockCode {
        return new BlockCode(this.state.sharedData.nodeMaterial["_fragmentCompilationState"], this.block, this.prefix);
    }

    /** Adds statements, or directives, after this block's others. */
    public add(statements: string): void {
        this.state.compilationString += statements;
    }

    /** Adds statements that come after those of every block. */
    public atEnd(statements: string): void {
        this.state._injectAtEnd += statements;
    }

    /** Changes the code of a pixel once every block has written its own. */
    public rewriteAtEnd(rewrite: (source: string) => string): void {
        useOf(this.state).rewrite = rewrite;
    }

    /** The variable of an output that may not have been built yet. */
    public nameEarly(port: NodeMaterialConnectionPoint): string {
        return (port.associatedVariableName ||= this.freeName(port.name));
    }

    public freeName(name: string): string {
        return this.state._getFreeVariableName(name);
    }

    public fail(message: string): void {
        this.state.sharedData.raiseBuildError(message);
    }

    public expression(operand: Operand): string {
        if (typeof operand === "number") {
            return Number.isInteger(operand) && Math.abs(operand) < 1e21 ? operand.toFixed(1) : String(operand);
        }
        if (typeof operand !== "string") {
            return operand.associatedVariableName;
        }
        return withPrefix(operand, this.prefix, this.isWgsl);
    }

    /** Declares a function, and gives a call to it. */
    public call(shaderFunction: IShaderFunction, ...operands: Operand[]): string {
        this.declare(shaderFunction);
        return `${this.expression(shaderFunction.name)}(${this.list(operands)})`;
    }

    /** A conversion, or a vector made of its parts. */
    public make(type: Type, ...operands: Operand[]): string {
        return `${this.state._getShaderType(type)}(${this.list(operands)})`;
    }

    /** Keeps a value in a new variable, and gives its name. */
    public keep(name: string, value: Operand, glslType: Type | string): string {
        const variable = this.freeName(name);
        const type = typeof glslType === "string" ? glslType : this.state._getShaderType(glslType);
        this.add(`${this.isWgsl ? "let" : type} ${variable} = ${this.expression(value)};\n`);
        return variable;
    }

    public output(port: NodeMaterialConnectionPoint, value: Operand): void {
        this.add(`${this.state._declareOutput(port)} = ${this.expression(value)};\n`);
    }

    /** Declares a varying, writes it if there is a value, and gives the expression for it in this stage. */
    public varying(name: string, type: Type, value?: Operand): string {
        const variable = this.state._getVaryingName(name);
        this.state._emitVaryingFromString(name, type);
        if (value !== undefined) {
            this.add(`${variable} = ${this.expression(value)};\n`);
        }
        return variable;
    }

    public declareUniform(name: string, type: Type): void {
        this.state._emitUniformFromString(name, type);
    }

    /** Declares a function in this stage, with all that it needs. */
    public declare(shaderFunction: IShaderFunction): void {
        const { state, block } = this;
        const { textures, uniforms, shape } = useOf(state);
        for (const declared of withNeeds(shaderFunction, shape?.substitutes)) {
            const { name, role, isConditional } = declared;
            const fullName = this.expression(name);
            if (role === "uniform") {
                // Babylon replaces the fragment stage's list with the vertex stage's, between building the two.
                for (const stage of [state, state.sharedData.nodeMaterial["_vertexCompilationState"]]) {
                    stage.uniforms = [...new Set([...stage.uniforms, fullName])];
                }
                uniforms.set(fullName, uniforms.get(fullName) ?? block);
            } else if (role === "texture" && !state.samplers.includes(fullName)) {
                state.samplers.push(fullName);
                if (this.isFragment && this.isCounted && !isConditional) {
                    textures.set(block, [...(textures.get(block) ?? []), name.slice(1).toLowerCase()]);
                }
            }
            const own = this.define && name[0] === "$" ? onlyIf(this.define, declared) : declared;
            state._emitFunction(fullName, this.expression(this.isWgsl ? own.wgsl : own.glsl), "");
        }
    }

    private list(operands: Operand[]): string {
        return operands.map((operand) => this.expression(operand)).join(", ");
    }
}
