import type { Scene } from "@babylonjs/core/scene.js";
import { earth } from "../../core/planet/body.js";
import { Cube } from "../../core/planet/cube.js";
import { maxRings, type RingLayout } from "../../core/ringLayout.js";
import type { Source } from "../../core/source.js";
import { hasDevice } from "../../runtime/gpuTexture.js";
import { createPlanetShape } from "../../runtime/planet/planetShape.js";
import { bodyOf, placeOnBody } from "../../sources/planet/placeOnBody.js";
import { toBody, type PlanetRadius } from "../../sources/planet/radius.js";
import type { IGroundForm } from "../clipmapGround.js";
import { PlanetSurface } from "./planetSurface.js";
import { sea } from "./sea.js";

/** At this radius, 32 bits tell positions apart to 8 mm. */
const largestWithoutFloatingOrigin = 1e5;

export function planetForm(
    scene: Scene,
    source: Source,
    layout: RingLayout,
    { radius, seaLevel }: { radius?: PlanetRadius; seaLevel?: number | null },
): IGroundForm {
    const body = toBody(radius, bodyOf(source) ?? undefined);
    if (body.radius > largestWithoutFloatingOrigin && hasDevice(scene.getEngine()) && !scene.floatingOriginMode) {
        throw new Error(
            `A planet with a radius of ${body.radius / 1000} km would jitter in 32-bit floats. ` +
                `Create the engine with the option useLargeWorldRendering: true, or keep to a radius of 100 km.`,
        );
    }
    const level = seaLevel === undefined && Math.abs(body.radius / earth.radius - 1) < 0.005 ? 0 : (seaLevel ?? null);
    const heights = placeOnBody("heights", source, body);
    const levels = layout.ringsToCover(Cube.Of(heights).cells + 1);
    return {
        heights,
        levels,
        mostRings: Math.min(levels, maxRings),
        shape: createPlanetShape(),
        sea: level === null ? undefined : sea,
        align: (option, map) => placeOnBody(option, map, body),
        createSurface(mesh, signal) {
            signal.addEventListener("abort", () => heights.dispose());
            const surface = new PlanetSurface(heights, mesh, signal);
            surface.mapping.seaLevel = level ?? -Infinity;
            return surface;
        },
    };
}
