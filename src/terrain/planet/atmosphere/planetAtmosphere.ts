import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { check, checkFinite, checkOptions } from "../../../core/checks.js";
import { clamp } from "../../../core/clamp.js";
import type { PlanetNodeMapping } from "../../../runtime/planet/planetNodeMapping.js";
import type { ClipmapPlanet } from "../clipmapPlanet.js";
import type { IAtmosphere } from "./addon.js";
import { HazeDepth } from "./hazeDepth.js";
import { colorSkylight, createSkylight } from "./skylight.js";
import { createSkylineSpread } from "./skylineSpread.js";
import { sphereView } from "./sphereView.js";

export interface IPlanetAtmosphereOptions {
    /** The height of the air's bottom. By default the sea's level, or else 0. With no sea, give the lowest ground's. */
    floor?: number;
}

/** One skylight suits all the ground in view only from nearby, so it is gone at this share of the radius up. */
const skylightReach = 0.1;

/** Fits an `Atmosphere` of `@babylonjs/addons` to a planet, and gives every material its haze and its skylight. */
export class PlanetAtmosphere<T extends IAtmosphere = IAtmosphere> {
    public readonly atmosphere: T;
    /** The sky's light, for all but the `PBRMaterial`s that the addon lights. Its `intensity` is yours to set. */
    public readonly skylight: HemisphericLight;

    private readonly depth: HazeDepth;
    private readonly observers: { remove(defer?: boolean): void }[];

    /** @param create Makes the atmosphere, with the options that it is given among its own. */
    public constructor(
        private readonly planet: ClipmapPlanet,
        create: (options: { depthTexture: BaseTexture }) => T,
        options: IPlanetAtmosphereOptions = {},
    ) {
        check(planet?.getClassName?.() === "ClipmapPlanet", "planet", "a ClipmapPlanet", planet);
        check(typeof create === "function", "create", "a function that makes an Atmosphere", create);
        planet._surface.signal.throwIfAborted();
        const { floor = planet.seaLevel ?? 0 } = checkOptions(options);
        checkFinite("floor", floor);
        const scene = planet.getScene();
        const depth = (this.depth = new HazeDepth(scene));
        const atmosphere = (this.atmosphere = createOver(depth, create));
        this.skylight = createSkylight(`${planet.name} skylight`, scene);
        // Otherwise haze over the sky is brighter than the sky, and the spread would show.
        if (atmosphere.isLinearSpaceComposition) {
            depth.texture.addPostProcess(createSkylineSpread(scene.getEngine()));
        }

        atmosphere.physicalProperties.planetRadius = (planet.radius.equatorial + floor) / 1000;
        const variables = atmosphere.cameraAtmosphereVariables;
        const update = variables.update.bind(variables);
        const mapping = planet._surface.mapping as PlanetNodeMapping;
        variables.update = (camera, ...measures) => update(sphereView(camera, mapping.refresh()), ...measures);
        this.observers = [
            atmosphere.onAfterUpdateVariablesForCameraObservable.add((camera) => this.prepare(camera)),
            planet.meshes[0].onDisposeObservable.add(() => this.dispose()),
        ];
    }

    /** Frees the atmosphere, its depth texture and the skylight. The planet does so when it is disposed. */
    public dispose(): void {
        const scene = this.planet.getScene();
        if (!this.skylight.isDisposed()) {
            this.observers.forEach((observer) => observer.remove(true));
            [this.atmosphere, this.depth, this.skylight].forEach((each) => each.dispose());
            // The addon leaves one of its own textures there.
            if (scene.environmentTexture && !scene.textures.includes(scene.environmentTexture)) {
                scene.environmentTexture = null;
            }
        }
    }

    private prepare(camera: Camera): void {
        const { atmosphere, planet, skylight } = this;
        this.depth.serve(camera, atmosphere.isEnabled());
        planet._surface.mapping.upToRef(camera.globalPosition, skylight.direction);
        const height = (1000 * atmosphere.cameraAtmosphereVariables.cameraHeight) / planet.radius.equatorial;
        colorSkylight(skylight, atmosphere.isEnabled() ? clamp(1 - height / skylightReach, 0, 1) : 0);
    }
}

function createOver<T extends IAtmosphere>(depth: HazeDepth, create: (options: { depthTexture: BaseTexture }) => T): T {
    try {
        const atmosphere = create({ depthTexture: depth.texture });
        if (atmosphere?.depthTexture !== depth.texture) {
            atmosphere?.dispose?.();
            throw new Error(
                `create must pass its options on to an Atmosphere, and return that: ` +
                    `(options) => new Atmosphere("air", scene, [sun], options).`,
            );
        }
        return atmosphere;
    } catch (error) {
        depth.dispose();
        throw error;
    }
}
