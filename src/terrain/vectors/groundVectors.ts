import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { check, checkOptions } from "../../core/checks.js";
import { Cache } from "../../sources/cache.js";
import { openSupplyAsync } from "../../sources/vectors/openSupply.js";
import { Styler } from "../../sources/vectors/styler.js";
import type { IOpenVectorsOptions, IVectorFeature } from "../../sources/vectors/vectorOptions.js";
import { VectorSource } from "../../sources/vectors/vectorSource.js";
import type { ClipmapGround } from "../clipmapGround.js";
import type { IPickVectorsOptions, IVectorSource } from "./vectorTypes.js";

/** A level's window reaches only so far, so on a picture higher than about this, texels are larger than pixels. */
const mostTexelsInView = 400;

class GroundVectors extends VectorSource implements IVectorSource {
    public async pickAsync(
        ground: ClipmapGround,
        picked: PickingInfo | Vector3 | null,
        options: IPickVectorsOptions = {},
    ): Promise<IVectorFeature[]> {
        check(!!ground?._surface, "ground", "a ClipmapTerrain or a ClipmapPlanet", ground);
        const { scene, mapping, source: heights } = ground._surface;
        const { tolerance = 3, camera = scene.cameraToUseForPointers ?? scene.activeCamera } = checkOptions(options);
        check(
            typeof tolerance === "number" && tolerance >= 0 && tolerance <= 256,
            "tolerance",
            "from 0 to 256",
            tolerance,
        );
        const position = picked && typeof picked === "object" && "pickedPoint" in picked ? picked.pickedPoint : picked;
        if (position === null) {
            return [];
        }
        const isPoint = [position?.x, position?.y, position?.z].every(Number.isFinite);
        check(isPoint, "point", "a PickingInfo or a finite Vector3", picked);
        const metresPerUnit = Math.sqrt(
            (heights.spacing.x * heights.spacing.z) / Math.abs(mapping.scale[0] * mapping.scale[1]),
        );
        const inView = camera ? metresPerUnit * heightInView(camera, position) : 0;
        const pixels = scene.getEngine().getRenderHeight() * (camera?.viewport.height ?? 1) || 1;
        return this.findAsync({
            heights,
            isRightHanded: scene.useRightHandedSystem,
            point: mapping.toMap(position),
            texel: inView / Math.min(pixels, mostTexelsInView),
            tolerance: (tolerance * inView) / pixels,
        });
    }
}

/** World units from the bottom of a camera's picture to its top, at the distance of a point. */
function heightInView(camera: Camera, { x, y, z }: Vector3): number {
    const { m } = camera.getProjectionMatrix();
    camera.getViewMatrix();
    const eye = camera.globalPosition;
    const isOrthographic = m[15] === 1;
    return (2 * (isOrthographic ? 1 : Math.hypot(x - eye.x, y - eye.y, z - eye.z))) / Math.abs(m[5]);
}

export async function openVectorsAsync(input: unknown, options: IOpenVectorsOptions): Promise<IVectorSource> {
    const { style = {}, spacing, cacheBytes, signal } = options;
    Styler.Check(style);
    // Refuses a bad limit now, and not when the features are laid on a ground.
    new Cache(cacheBytes);
    const vectors = new GroundVectors(await openSupplyAsync(input, options), { spacing, cacheBytes });
    try {
        await vectors.setStyleAsync(style, signal);
    } catch (error) {
        vectors.dispose();
        throw error;
    }
    return vectors;
}
