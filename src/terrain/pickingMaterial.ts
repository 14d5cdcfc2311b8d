import type { Material } from "@babylonjs/core/Materials/material.js";
import type { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import { isPickingPass } from "../runtime/passes.js";

const standIns = new WeakMap<Material, Material>();

/**
 * A material as a GPU picker should see it. The picker takes any bind for proof that it has drawn, and would read its
 * target before the picking shader is ready, so it is told only of the binds of its own pass.
 */
export function forPicking(material: Material): ShaderMaterial {
    if (!standIns.has(material)) {
        const onBindObservable = new Observable<AbstractMesh>();
        const engine = material.getScene().getEngine();
        material.onBindObservable.add((mesh) => isPickingPass(engine) && onBindObservable.notifyObservers(mesh));
        const get = (_: Material, key: keyof Material): unknown => {
            const value = key === "onBindObservable" ? onBindObservable : material[key];
            return typeof value === "function" ? value.bind(material) : value;
        };
        standIns.set(material, new Proxy(material, { get }));
    }
    return standIns.get(material) as ShaderMaterial;
}
