// The one file that touches the internal members of Babylon's build state.
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { NodeMaterialBlockConnectionPointTypes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import {
    stateDeclaration,
    textureDeclaration,
    withNeeds,
    withPrefix,
    type IShaderFunction,
    type TextureShape,
} from "../shaders/shaderFunction.js";
import { describeExcess, type TextureUse } from "./textureLimit.js";

export const Type = NodeMaterialBlockConnectionPointTypes;
export type Type = NodeMaterialBlockConnectionPointTypes;
export const Stage = NodeMaterialBlockTargets;
export type Stage = NodeMaterialBlockTargets;

/** An expression, a port's variable, or a float. */
export type Operand = string | number | NodeMaterialConnectionPoint;

const textureUses = new WeakMap<object, TextureUse>();

/** What our blocks read in a pixel. The first call has it checked against the device's limit as the build ends. */
function textureUseOf({ sharedData, samplers }: NodeMaterialBuildState): TextureUse {
    if (!textureUses.has(sharedData)) {
        const use: TextureUse = new Map();
        textureUses.set(sharedData, use);
        const emitErrors = sharedData.emitErrors.bind(sharedData);
        sharedData.emitErrors = () => {
            const excess = describeExcess(sharedData.nodeMaterial, use, sharedData.fragmentOutputNodes, samplers);
            if (excess) {
                sharedData.raiseBuildError(excess);
            }
            return emitErrors();
        };
    }
    return textureUses.get(sharedData)!;
}

/** Writes one block's statements into one stage of a shader, in that shader's language. */
export class BlockCode {
    /**
     * @param prefix what `$` stands for in functions and expressions
     */
    public constructor(
        public readonly state: NodeMaterialBuildState,
        private readonly block: NodeMaterialBlock,
        private readonly prefix = "",
    ) {}

    public get isWgsl(): boolean {
        return this.state.shaderLanguage === ShaderLanguage.WGSL;
    }

    public get isFragment(): boolean {
        return this.state.target === Stage.Fragment;
    }

    /** The same writer, for the functions and uniforms that have another prefix. */
    public withPrefix(prefix: string): BlockCode {
        return new BlockCode(this.state, this.block, prefix);
    }

    /** The same writer for the fragment stage, which a block of the vertex stage can add functions and an ending to. */
    public inFragment(): BlockCode {
        return new BlockCode(this.state.sharedData.nodeMaterial["_fragmentCompilationState"], this.block, this.prefix);
    }

    /** Adds statements that come after those of every block. */
    public atEnd(statements: string): void {
        this.state._injectAtEnd += statements;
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
        this.state.compilationString += `${this.isWgsl ? "let" : type} ${variable} = ${this.expression(value)};\n`;
        return variable;
    }

    public output(port: NodeMaterialConnectionPoint, value: Operand): void {
        this.state.compilationString += `${this.state._declareOutput(port)} = ${this.expression(value)};\n`;
    }

    /** Declares a varying, writes it if there is a value, and gives the expression for it in this stage. */
    public varying(name: string, type: Type, value?: Operand): string {
        const variable = this.state._getVaryingName(name);
        this.state._emitVaryingFromString(name, type);
        if (value !== undefined) {
            this.state.compilationString += `${variable} = ${this.expression(value)};\n`;
        }
        return variable;
    }

    /** Declares `$State`, a uniform array of 4-vectors. */
    public declareState(length: number): void {
        const name = `${this.prefix}State`;
        if (!this.state.uniforms.includes(name)) {
            this.state.uniforms.push(name);
            this.state._uniformDeclaration += stateDeclaration(this.prefix, length, this.isWgsl);
        }
    }

    public declareUniform(name: string, type: Type): void {
        this.state._emitUniformFromString(name, type);
    }

    public declareTexture(texture: string, shape: TextureShape, hasSampler: boolean, define?: string): void {
        const name = this.expression(texture);
        if (!this.state.samplers.includes(name)) {
            this.state.samplers.push(name);
            const declaration = textureDeclaration(name, shape, hasSampler, this.isWgsl);
            this.state._samplerDeclaration += define ? `#ifdef ${define}\n${declaration}#endif\n` : declaration;
            if (this.isFragment && !define) {
                const use = textureUseOf(this.state);
                use.set(this.block, [...(use.get(this.block) ?? []), texture.slice(1).toLowerCase()]);
            }
        }
    }

    /** Declares a function, with all that it needs. */
    public declare(shaderFunction: IShaderFunction): void {
        for (const { name, glsl, wgsl } of withNeeds(shaderFunction)) {
            this.state._emitFunction(this.expression(name), this.expression(this.isWgsl ? wgsl : glsl), "");
        }
    }

    private list(operands: Operand[]): string {
        return operands.map((operand) => this.expression(operand)).join(", ");
    }
}
