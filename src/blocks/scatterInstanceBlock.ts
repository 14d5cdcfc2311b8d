import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { displacedDefine, type IDisplacement } from "../runtime/passes/displacement.js";
import { Stage, Type, type BlockCode } from "./blockCode.js";
import { BoundBlock } from "./boundBlock.js";
import { registerBlock } from "./clipmapBlock.js";

/** Babylon moves a matrix whose name starts so to the floating origin. */
const ownWorld = "u_worldOfMesh";

/** The code that reads an instance comes with the scatter, which grafts it on. */
const scatterOf = (mesh?: AbstractMesh & { _displacement?: IDisplacement }): IDisplacement | undefined =>
    mesh?._displacement?.graft && mesh._displacement;

/** The instance of a `TerrainScatter` that is being drawn. On any other mesh, that mesh. */
export class ScatterInstanceBlock extends BoundBlock {
    /** Use this in place of the world matrix. It includes the scatter's wind. */
    public readonly world = this._output("world", Type.Matrix);
    /** From 0 to 1, and fixed for an instance. */
    public readonly random = this._output("random", Type.Float);
    /** The share of its pixels that this level of detail draws. The block discards the rest. */
    public readonly fade = this._output("fade", Type.Float);

    public constructor(name = "ScatterInstance") {
        super(name, Stage.Vertex);
    }

    public override getClassName(): string {
        return "ScatterInstanceBlock";
    }

    public override replaceRepeatableContent(state: NodeMaterialBuildState, _: unknown, mesh?: AbstractMesh): void {
        scatterOf(mesh)?.graft!(state.sharedData.nodeMaterial);
    }

    /** @internal */
    public _describeMissing(): string {
        return "";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        this._share(code, ownWorld, () => {
            code.state.sharedData.repeatableContentBlocks.push(this);
            code.declareUniform(ownWorld, Type.Matrix);
            if (code.isWgsl) {
                // Babylon's WGSL for cascaded shadows reads this uniform, which a node material does not declare.
                code.declareUniform("view", Type.Matrix);
            }
            return {
                prefix: "",
                check: () => true,
                prepareDefines(defines, mesh) {
                    defines.setValue(displacedDefine, !!scatterOf(mesh), true);
                    defines.setValue("CLIPMAP_KEY", scatterOf(mesh)?.key ?? "none", true);
                },
                bind(effect, mesh) {
                    effect
                        .setMatrix(ownWorld, mesh!.getWorldMatrix())
                        .setMatrix("view", mesh!.getScene().getViewMatrix());
                },
            };
        });
        const output = (...values: string[]): void => this.outputs.forEach((port, at) => code.output(port, values[at]));
        code.add(`#ifdef ${displacedDefine}\n`);
        output("clipmapMatrix", "clipmapTraits.x", "clipmapTraits.y");
        code.add("#else\n");
        output((code.isWgsl ? "uniforms." : "") + ownWorld, "0.5", "1.0");
        code.add("#endif\n");
    }
}

registerBlock("ScatterInstanceBlock", ScatterInstanceBlock);
