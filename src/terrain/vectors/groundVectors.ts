import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { checkKeys } from "../../core/checkKeys.js";
import { check } from "../../core/checks.js";
import type { IVector } from "../../core/mapping.js";
import { Cache } from "../../sources/cache.js";
import { openSupplyAsync } from "../../sources/vectors/openSupply.js";
import { Styler } from "../../sources/vectors/styler.js";
import type { IOpenVectorsOptions, IVectorFeature } from "../../sources/vectors/vectorOptions.js";
import { VectorSource } from "../../sources/vectors/vectorSource.js";
import type { ClipmapGround } from "../clipmapGround.js";
import type { ClipmapPlanet } from "../planet/clipmapPlanet.js";
import type { IPickVectorsOptions, IVectorSource, VectorPickPoint } from "./vectorTypes.js";

/** A level's window reaches only so far, so on a picture higher than about this, texels are larger than pixels. */
const mostTexelsInView = 400;

class GroundVectors extends VectorSource implements IVectorSource {
    public async pickAsync(
        ground: ClipmapGround,
        picked: VectorPickPoint,
        options: IPickVectorsOptions = {},
    ): Promise<IVectorFeature[]> {
        check(!!ground?._surface, "ground", "a ClipmapTerrain or a ClipmapPlanet", ground);
        const { scene, mapping, source: heights } = ground._surface;
        checkKeys("pickAsync", options, ["tolerance", "camera"]);
        const { tolerance = 3, camera = scene.cameraToUseForPointers ?? scene.activeCamera } = options;
        check(
            typeof tolerance === "number" && tolerance >= 0 && tolerance <= 256,
            "tolerance",
            "from 0 to 256",
            tolerance,
        );
        check(!camera || !!camera.getProjectionMatrix, "camera", "a Camera", camera);
        const position = positionOf(ground, picked);
        if (!position) {
            return [];
        }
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

/** The point of the world that a caller means, or null for a miss. A place with no height is on the ground, as far as that has loaded. */
function positionOf(ground: ClipmapGround, picked: VectorPickPoint): IVector | null {
    const point = picked && typeof picked === "object" && "pickedPoint" in picked ? picked.pickedPoint : picked;
    if (point === null) {
        return null;
    }
    const { x, y, z, longitude, latitude } = (point ?? {}) as IVector & Record<"longitude" | "latitude", number>;
    const surface = ground._surface;
    const isPlanet = !!surface.source.body;
    if (isPlanet && (longitude !== undefined || latitude !== undefined)) {
        const planet = ground as unknown as ClipmapPlanet;
        return planet.lonLatToWorld(longitude, latitude, planet.getHeightAtLonLat(longitude, latitude) ?? 0);
    }
    const hasHeight = isPlanet || y !== undefined;
    const expected = `a PickingInfo, a finite Vector3 or ${isPlanet ? "{ longitude, latitude }" : "{ x, z }"}`;
    check([x, z, hasHeight ? y : 0].every(Number.isFinite), "point", expected, picked);
    const position = { x, y, z };
    return hasHeight ? position : surface.mapping.toWorld(surface.find(x, z)?.point ?? surface.locate(x, z), position);
}

/** World units from the bottom of a camera's picture to its top, at the distance of a point. */
function heightInView(camera: Camera, { x, y, z }: IVector): number {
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
