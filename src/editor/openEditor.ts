// This touches the editor's private state. Where that is missing, a block still drops, inside a frame.
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { blockClasses } from "../blocks/clipmapBlock.js";
import { createDrop } from "./drop.js";
import type { IEditorState } from "./editorState.js";
import type { IPaletteFrame } from "./palette.js";
import { repairEditor } from "./repairs.js";

const editors = new WeakMap<IEditorState, OpenEditor>();

/** The editor whose preview is drawn in `scene`, if there is one. */
export function editorPreviewing(scene: Scene): OpenEditor | undefined {
    // Every build of the editor leaves itself on the global, so it need not be imported.
    const state: IEditorState | undefined = Reflect.get(globalThis, "BABYLON")?.NodeEditor?._CurrentState;
    if (!state?.onImportFrameObservable || scene.getEngine().getRenderingCanvas()?.id !== "preview-canvas") {
        return undefined;
    }
    editors.set(state, editors.get(state) ?? new OpenEditor(state));
    return editors.get(state);
}

class OpenEditor {
    public readonly material: NodeMaterial;
    private alphaMode = 0;

    public constructor(private readonly state: IEditorState) {
        this.material = state.nodeMaterial;
        repairEditor(state);
        // First, so that the editor has made no nodes for the frame yet.
        state.onImportFrameObservable.add((frame) => this.replaceFrame(frame), undefined, true);
        // The preview's one mesh that needs no network starts with no material.
        setTimeout(() => state.stateManager.onUpdateRequiredObservable.notifyObservers(null));
    }

    /** Called after each edit. */
    public refresh(preview: Scene): void {
        this.alphaMode = this.material.alphaMode;
        // That mesh also comes without the lights that are switched on.
        setTimeout(() => preview.lights.length || preview.isDisposed || this.state.onLightUpdated.notifyObservers());
    }

    /** Makes a frame from the palette arrive as a stock block does: bare, selected, and wired into the graph. */
    private replaceFrame(frame: IPaletteFrame): void {
        const blockClass = blockClasses.get(frame.clipmapBlock);
        if (!blockClass) {
            return;
        }
        const { material, state } = this;
        const { onSelectionChangedObservable: onSelection, onNewNodeCreatedObservable } = state.stateManager;
        const [box] = frame.editorData.frames;
        const { x, y } = frame.editorData.locations[0];
        material.attachedBlocks.length -= box.blocks.length;
        const { blocks, locations } = createDrop(blockClass, material.attachedBlocks, x, y);
        material.attachedBlocks.push(...blocks);
        material.editorData.locations = locations;
        // Importing a frame resets it.
        material.alphaMode = this.alphaMode;
        // The editor makes a node for each entry, and leaves those that it cannot find out of the frame.
        box.blocks = blocks.map(() => -1);
        onSelection.addOnce(async (change) => {
            // The editor uses the frame until its handler returns.
            await null;
            (change!.selection as { dispose(): void }).dispose();
            const node = state.onGetNodeFromBlock(blocks[0]);
            onSelection.notifyObservers(null);
            onSelection.notifyObservers({ selection: node });
            onNewNodeCreatedObservable.notifyObservers(node);
        });
    }
}
