import { GetEditableProperties } from "@babylonjs/core/Decorators/nodeDecorator.js";
import { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { BlockCode, Stage, Type } from "./blockCode.js";
import { declareIsland } from "./islandCode.js";
// A saved graph fails to load, or its input blocks lose their values, unless these classes are registered.
import "@babylonjs/core/Materials/colorCurves.js";
import "@babylonjs/core/Maths/math.color.js";
import "@babylonjs/core/Maths/math.vector.js";

type Saved = Record<string, unknown>;

/** @internal Every block of the library, by class name. */
export const blockClasses = new Map<string, new (name?: string) => ClipmapBlock>();

/** @internal Lets `NodeMaterial.Parse` find a block, and the editor list it. */
export function registerBlock(className: string, blockClass: new (name?: string) => ClipmapBlock): void {
    blockClasses.set(className, blockClass);
    RegisterClass(`BABYLON.${className}`, blockClass);
}

/** What the library's blocks share: each saves, loads and exports the properties that the editor can edit. */
export abstract class ClipmapBlock extends NodeMaterialBlock {
    public constructor(name: string, stage: Stage = Stage.Neutral) {
        super(name, stage);
    }

    public override serialize(): Saved {
        return { ...super.serialize(), ...this._savedProperties() };
    }

    public override _deserialize(saved: Saved, scene: Scene, rootUrl: string): void {
        super._deserialize(saved, scene, rootUrl);
        for (const [name, current] of Object.entries(this._savedProperties())) {
            Reflect.set(this, name, saved[name] ?? current);
        }
    }

    /** @internal Blocks are named after terrains and clipmaps, as the app's own variables are, so these get a number. */
    public override _dumpCode(takenNames: string[], alreadyDumped: NodeMaterialBlock[]): string {
        takenNames.push(this.name);
        return super._dumpCode(takenNames, alreadyDumped);
    }

    /** @internal */
    public override _dumpCodeForOutputConnections(alreadyDumped: NodeMaterialBlock[]): string {
        return declareIsland(this, alreadyDumped) + super._dumpCodeForOutputConnections(alreadyDumped);
    }

    protected override _dumpPropertiesCode(): string {
        const assignments = Object.entries(this._savedProperties())
            .filter(([, value]) => value !== null)
            .map(([name, value]) => `${this._codeVariableName}.${name} = ${JSON.stringify(value)};\n`);
        return super._dumpPropertiesCode() + assignments.join("");
    }

    protected override _buildBlock(state: NodeMaterialBuildState): this {
        this._emit(new BlockCode(state, this));
        return this;
    }

    /** @internal */
    protected abstract _emit(code: BlockCode): void;

    /** @internal */
    protected _savedProperties(): Saved {
        const names = GetEditableProperties(this).map(({ propertyName }) => propertyName);
        return Object.fromEntries(names.map((name) => [name, Reflect.get(this, name)]));
    }

    /** @internal Adds an input. It also accepts the types after the first. */
    protected _input(name: string, [type, ...alsoAccepted]: Type[], isOptional = false): NodeMaterialConnectionPoint {
        this.registerInput(name, type, isOptional);
        const input = this.inputs[this.inputs.length - 1];
        input.acceptedConnectionPointTypes.push(...alsoAccepted);
        return input;
    }

    /** @internal Adds an output. */
    protected _output(name: string, type: Type): NodeMaterialConnectionPoint {
        this.registerOutput(name, type);
        return this.outputs[this.outputs.length - 1];
    }
}
