import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { Observable } from "@babylonjs/core/Misc/observable.js";
import type { ISavedGraph } from "../blocks/savedGraph.js";
import type { IPaletteFrame } from "./palette.js";

/** The private state of Babylon's editor, as far as it is used here. */
export interface IEditorState {
    nodeMaterial: NodeMaterial;
    hostElement: HTMLElement;
    mode: number;
    onGetNodeFromBlock(block: NodeMaterialBlock): object;
    onImportFrameObservable: Observable<IPaletteFrame>;
    onLightUpdated: Observable<void>;
    onPopupClosedObservable: Observable<void>;
    onResetRequiredObservable: Observable<boolean>;
    stateManager: {
        historyStack: { _dataProvider(): ISavedGraph; _applyUpdate(graph: ISavedGraph): void };
        onErrorMessageDialogRequiredObservable: Observable<string>;
        onNewNodeCreatedObservable: Observable<object>;
        onRebuildRequiredObservable: Observable<void>;
        onSelectionChangedObservable: Observable<{ selection: object } | null>;
        onUpdateRequiredObservable: Observable<NodeMaterialBlock | null>;
    };
}
