import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { ClipmapTerrain, IClipmapSource, IFileSource } from "babylon-clipmaps";

/** Higher than this, values are not metres. */
const highestMountain = 9000;
const fittedHeight = 2600;
const widthsPerRelief = 12;

/** Scales a heightmap that would be all needles if its values were metres, one metre apart. Says whether it did. */
export async function fitUnitlessAsync(terrain: ClipmapTerrain, heights: IClipmapSource): Promise<boolean> {
    if ((heights as IFileSource).georeference !== null || heights.spacing.x !== 1) {
        return false;
    }
    const shares = [-0.4, -0.2, 0, 0.2, 0.4];
    const probes = shares.flatMap((u) =>
        shares.map((v) => terrain.getHeightAtCoordinatesAsync(u * (heights.width - 1), v * (heights.height - 1))),
    );
    const found = (await Promise.all(probes)).map(Number);
    const highest = Math.max(...found);
    const relief = highest - Math.min(...found);
    if (relief < heights.width / 2) {
        return false;
    }
    const upward = highest > highestMountain ? fittedHeight / highest : 1;
    const outward = (widthsPerRelief * relief * upward) / heights.width;
    terrain.scaling.set(outward, upward, outward);
    // The default colours go by the source's own heights.
    for (const block of (terrain.material as NodeMaterial).getInputBlocks()) {
        if (["snow line", "palette top"].includes(block.name)) {
            block.value /= upward;
        }
    }
    return true;
}
