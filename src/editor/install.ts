import { Material } from "@babylonjs/core/Materials/material.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import "../blocks/index.js";
import { editorPreviewing } from "./openEditor.js";
import { storePalette } from "./palette.js";
import { preparePreview } from "./preview.js";

/**
 * Puts every clipmap block in the Node Material Editor's palette, and gives the editor's preview small clipmaps of its
 * own. Call it before the editor opens. Calling it again does no harm.
 */
export function InstallEditorBlocks(): void {
    storePalette();
    Material.OnEventObservable.removeCallback(onMaterialCreated);
    Material.OnEventObservable.add(onMaterialCreated);
}

/** An editor announces itself only by the materials of its preview's scene: a default one, and a copy after each edit. */
function onMaterialCreated(material: Material): void {
    const editor = editorPreviewing(material.getScene());
    if (editor && material instanceof NodeMaterial) {
        preparePreview(material, editor.material);
        editor.refresh(material.getScene());
    }
}
