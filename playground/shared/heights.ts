import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { CreateNoiseHeights, OpenHeightsAsync, type IClipmapSource } from "babylon-clipmaps";

/** Settings of the default material that suit the noise: grey rock, and snow lower down. */
const alpineLook: Record<string, number> = { "palette top": 7000, "snow line": 1300 };

export function suitNoise(material: NodeMaterial): void {
    for (const block of material.getInputBlocks().filter(({ name }) => name in alpineLook)) {
        block.value = alpineLook[block.name];
    }
}

/** Opens a file with its side files, a URL, or with neither, noise. The page's parameters may say what a file does not. */
export async function openHeightsAsync(input: string | File[] | null): Promise<IClipmapSource> {
    if (!input) {
        return CreateNoiseHeights({ seed: 1 });
    }
    const query = new URLSearchParams(location.search);
    const numbers = ["spacing", "minHeight", "maxHeight"].filter((name) => query.has(name));
    const options = Object.fromEntries(numbers.map((name) => [name, Number(query.get(name))]));
    return OpenHeightsAsync(input, { ...options, encoding: (query.get("encoding") ?? undefined) as undefined });
}
