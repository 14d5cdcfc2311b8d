import { afterEach } from "@jest/globals";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine, NullEngineOptions } from "@babylonjs/core/Engines/nullEngine.js";
import { PerformanceConfigurator } from "@babylonjs/core/Engines/performanceConfigurator.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";

Logger.LogLevels = Logger.NoneLogLevel;

const engines = [];
afterEach(() => engines.splice(0).forEach((engine) => engine.dispose()));

/** A scene with no GPU, disposed after the test. */
export function nullScene({ hasCamera = true, rightHanded = false, isLarge = false } = {}) {
    // A NullEngine ignores `useLargeWorldRendering`. These three settings are what it does in other engines.
    PerformanceConfigurator.SetMatrixPrecision(isLarge);
    engines.push(new NullEngine({ ...new NullEngineOptions(), useHighPrecisionMatrix: isLarge }));
    const scene = new Scene(engines.at(-1), { useFloatingOrigin: isLarge });
    scene.useRightHandedSystem = rightHanded;
    scene.activeCamera = hasCamera ? new FreeCamera("camera", Vector3.Zero(), scene) : null;
    return scene;
}

/** Resolves with a node material's shaders once its build ends, and rejects with its errors. */
export function whenBuiltAsync(material) {
    return new Promise((resolve, reject) => {
        material.onBuildErrorObservable.addOnce((message) => reject(new Error(message)));
        material.onBuildObservable.addOnce(() => {
            const [vertex, fragment] = material.compiledShaders.split("// Fragment shader");
            resolve({ vertex, fragment });
        });
        if (!material.buildIsInProgress) {
            material.build();
        }
    });
}
