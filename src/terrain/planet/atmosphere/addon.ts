import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Observable } from "@babylonjs/core/Misc/observable.js";

/** What a planet uses of the `Atmosphere` of `@babylonjs/addons`, which this library never imports. */
export interface IAtmosphere {
    readonly depthTexture: BaseTexture | null;
    readonly isLinearSpaceComposition: boolean;
    readonly physicalProperties: { planetRadius: number };
    readonly cameraAtmosphereVariables: {
        readonly cameraHeight: number;
        update(camera: Camera, ...measures: never[]): void;
    };
    readonly onAfterUpdateVariablesForCameraObservable: Observable<Camera>;
    isEnabled(): boolean;
    dispose(): void;
}
