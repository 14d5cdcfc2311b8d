import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { ShadowDepthWrapper } from "@babylonjs/core/Materials/shadowDepthWrapper.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import { Passes } from "../runtime/passes.js";

/** Makes shadow generators draw a terrain with its own material's vertex code, unless the user has seen to that. */
export function castShadowsWith(material: Material): void {
    if (!material.shadowDepthWrapper) {
        const wrapper = (material.shadowDepthWrapper = createShadowWrapper(material));
        material.onDisposeObservable.addOnce(() => wrapper.dispose());
    }
}

export function createShadowWrapper(material: Material): ShadowDepthWrapper {
    // The wrapper copies the last effect that its material made, which might be a reflection's or the pre-pass's. This
    // stand-in tells it only of the effects made for shadow passes.
    const onEffectCreatedObservable = new Observable<{ effect: Effect; subMesh: SubMesh }>();
    const standIn: Partial<Material> = {
        onEffectCreatedObservable: onEffectCreatedObservable as Material["onEffectCreatedObservable"],
        bindForSubMesh: (world, mesh, subMesh) => material.bindForSubMesh(world, mesh, subMesh),
        isReadyForSubMesh(mesh, subMesh, useInstances) {
            // With colour off, Babylon's materials compile an early exit, which would skip the wrapper's code.
            const engine = material.getScene().getEngine();
            const writesColor = engine.getColorWrite();
            engine.setColorWrite(true);
            const passes = Passes.Of(mesh) ?? { isCastingShadow: false };
            passes.isCastingShadow = true;
            const isReady = material.isReadyForSubMesh(mesh, subMesh, useInstances);
            passes.isCastingShadow = false;
            engine.setColorWrite(writesColor);
            return isReady && onEffectCreatedObservable.notifyObservers({ effect: subMesh.effect!, subMesh });
        },
    };
    const remappedVariables =
        material.getClassName() === "NodeMaterial"
            ? ["worldPos", "clipmapWorldPos", "vNormalW", "clipmapVertexNormal"]
            : ["vNormalW", material.shaderLanguage === ShaderLanguage.WGSL ? "vertexOutputs.vNormalW" : "vNormalW"];
    return new ShadowDepthWrapper(standIn as Material, material.getScene(), {
        standalone: true,
        remappedVariables,
    });
}
