import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { ClipmapManager } from "../runtime/clipmapManager.js";
import { hasDevice } from "../runtime/gpuTexture.js";

/** The block that each of our uniforms belongs to. One that several blocks read belongs to the first. */
export type UniformOwners = Map<string, NodeMaterialBlock>;

const declaration = /^\s*uniform\s+(?:\w+p\s+)?(float|u?int|bool|[iub]?vec\d|mat\d)\w*\s+(\w+)\s*(?:\[(\w+)\])?\s*;/gm;

const ownersOfMaterial = new WeakMap<NodeMaterial, UniformOwners>();

/** The vectors of each uniform that some GLSL reads, packed as tightly as a driver may. Uniform buffers have their own room. */
function countVectors(code: string): [name: string, vectors: number][] {
    return [...code.matchAll(declaration)]
        .filter(([, , name]) => code.split(new RegExp(`\\b${name}\\b`), 3).length > 2)
        .map(([, type, name, length = "1"]) => {
            const size = Number(/\d/.exec(type) ?? 1);
            const count = Number(length) || Number(new RegExp(`#define ${length} (\\d+)`).exec(code)?.[1] ?? 1);
            return [name, count * (type.startsWith("mat") ? size : size / 4)];
        });
}

/** Says what is wrong if a stage has more uniforms than the device allows, where a driver would only fail to link. */
function describeExcess(material: NodeMaterial, code: string, stage: string, limit: number): string | null {
    const owners = ownersOfMaterial.get(material)!;
    const uses = new Map<string, number>();
    let total = 0;
    for (const [name, vectors] of countVectors(code)) {
        const block = owners.get(name);
        const owner = block ? `${block.getClassName()} "${block.name}"` : "Inputs, lights and shadows";
        uses.set(owner, (uses.get(owner) ?? 0) + vectors);
        total += vectors;
    }
    const lines = [...uses].map(([owner, vectors]) => `\n  ${owner}: ${Math.ceil(vectors)}`);
    return total > limit
        ? `"${material.name}" reads ${Math.ceil(total)} uniform vectors in a ${stage}, but this device allows ${limit}. ` +
              `Remove or merge some of these:${lines.join("")}`
        : null;
}

function check(material: NodeMaterial, effect: Effect): void {
    const { maxFragmentUniformVectors, maxVertexUniformVectors } = effect.getEngine().getCaps();
    const excess =
        describeExcess(material, effect.fragmentSourceCode, "pixel", maxFragmentUniformVectors) ??
        describeExcess(material, effect.vertexSourceCode, "vertex", maxVertexUniformVectors);
    if (excess) {
        ClipmapManager.Get(material.getScene())._report(new Error(excess));
    }
}

/** Checks each of a material's shaders on WebGL2. Only once it has its defines is it known what its lights take. */
export function watchUniforms(material: NodeMaterial, owners: UniformOwners): void {
    const engine = material.getScene().getEngine();
    if (!ownersOfMaterial.has(material) && hasDevice(engine) && !engine.isWebGPU) {
        const seen = new WeakSet<Effect>();
        material.onEffectCreatedObservable.add(({ effect }) => {
            if (seen.has(effect)) {
                return;
            }
            seen.add(effect);
            if (effect.fragmentSourceCode) {
                check(material, effect);
            } else {
                // Babylon is still loading the shader's includes.
                [effect.onCompileObservable, effect.onErrorObservable].forEach((end) =>
                    end.addOnce(() => check(material, effect)),
                );
            }
        });
    }
    ownersOfMaterial.set(material, owners);
}
