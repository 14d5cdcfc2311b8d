// Every way round a fault of Babylon's editor. Each lasts while that editor is open.
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { BoundBlock } from "../blocks/boundBlock.js";
import { checkClassesIn, readSaved, restoreLooseWires, type SavedKind } from "../blocks/savedGraph.js";
import { toError } from "../core/checks.js";
import { ClipmapManager } from "../runtime/clipmapManager.js";
import { ClipmapGround } from "../terrain/clipmapGround.js";
import type { IEditorState } from "./editorState.js";
import { GraphHistory } from "./graphHistory.js";

export function repairEditor(state: IEditorState): void {
    replaceHistory(state);
    checkFilesFirst(state);
    pinEngine(state);
    rebuildOnRenaming(state);
    const material = state.nodeMaterial;
    const overrides = overridesFor(material);
    Object.assign(material, overrides);
    state.onPopupClosedObservable.addOnce(() =>
        Object.keys(overrides).forEach((name) => Reflect.deleteProperty(material, name)),
    );
}

/**
 * The editor's history keeps differences, and turns an array into an object where a block with a colour takes the place
 * of one with a number. It also misses the second change of one gesture, and is wiped by Load and by Reset to default.
 */
function replaceHistory(state: IEditorState): void {
    const stack = state.stateManager.historyStack;
    const history = new GraphHistory(stack._dataProvider, stack._applyUpdate);
    let { mode } = state;
    const storeAsync = (): Promise<void> => {
        // The editor could not follow a step back into another mode.
        if (mode !== state.mode) {
            mode = state.mode;
            history.clear();
        }
        return history.storeSoonAsync();
    };
    Object.assign(stack, { storeAsync, reset: storeAsync, undo: () => history.move(-1), redo: () => history.move(1) });
    state.onResetRequiredObservable.add(() => void storeAsync());
    void storeAsync();
}

const fileButtons: Record<string, SavedKind | undefined> = { Load: "graph", "Load Frame": "frame" };

/** The editor loads any file, and says nothing when that leaves it with no graph or with a part of one. */
function checkFilesFirst({ hostElement, stateManager }: IEditorState): void {
    const checkAsync = async (event: Event): Promise<void> => {
        const input = event.target as HTMLInputElement;
        const kind = fileButtons[input.labels?.[0]?.textContent ?? ""];
        const file = input.files?.[0];
        if (!kind || !file || event === checked) {
            return;
        }
        event.stopPropagation();
        try {
            checkClassesIn(readSaved(await file.text(), kind));
            input.dispatchEvent(checked);
        } catch (error) {
            input.value = "";
            const message = `${file.name} was not loaded. ${toError(error).message}`;
            stateManager.onErrorMessageDialogRequiredObservable.notifyObservers(message);
        }
    };
    const checked = new Event("change", { bubbles: true });
    hostElement.addEventListener("change", checkAsync, true);
}

/** The editor's Engine list reloads the page, which loses the graph and leaves the app on the engine that it had. */
function pinEngine(state: IEditorState): void {
    const message = "The app chooses the engine. Save the graph, and load it on the other one: it works on both.";
    const engine = Number(state.nodeMaterial.getScene().getEngine().isWebGPU);
    // The list reads the state only when it appears.
    const showEngine = (): void => {
        const list = state.hostElement.querySelector<HTMLSelectElement>('div:has(> [title="Engine"]) select');
        if (list && list.selectedIndex !== engine) {
            list.selectedIndex = engine;
            list.dispatchEvent(new Event("change", { bubbles: true }));
        }
    };
    Object.defineProperty(state, "engine", {
        get: () => engine,
        set(chosen: number) {
            if (chosen !== engine) {
                state.stateManager.onErrorMessageDialogRequiredObservable.notifyObservers(message);
                setTimeout(showEngine);
            }
        },
    });
    setTimeout(showEngine);
}

/** To the editor a name is only a label, but here it chooses the clipmap. */
function rebuildOnRenaming({ stateManager }: IEditorState): void {
    stateManager.onUpdateRequiredObservable.add((block) => {
        if (block instanceof BoundBlock) {
            stateManager.onRebuildRequiredObservable.notifyObservers();
        }
    });
}

/** The methods that the editor's buttons call. */
function overridesFor(material: NodeMaterial): Partial<NodeMaterial> {
    const stock: NodeMaterial = Object.getPrototypeOf(material);
    return {
        parseSerializedObject(saved, rootUrl, merge, ...rest) {
            stock.parseSerializedObject.call(material, saved, rootUrl, merge, ...rest);
            if (!merge) {
                restoreLooseWires(material, saved);
            }
        },
        // Babylon's default graph cannot draw a terrain.
        setToDefault() {
            const fresh = terrainDrawnWith(material)?._materials.createDefault();
            if (!fresh) {
                return stock.setToDefault.call(material);
            }
            material.parseSerializedObject({ ...fresh.serialize(), name: material.name });
            fresh.dispose();
        },
        generateCode: () => enclose(stock.generateCode.call(material)),
    };
}

function terrainDrawnWith(material: NodeMaterial): ClipmapGround | undefined {
    return ClipmapManager.Get(material.getScene())
        ._objects.map((object) => object._owner)
        .find((owner): owner is ClipmapGround => owner instanceof ClipmapGround && owner.material === material);
}

/** Generated code has a variable for each block, which would clash with the app's own, and is GLSL on any engine. */
function enclose(code: string): string {
    const body = code.replace(/\);\n/, ", undefined, { shaderLanguage });\n");
    return `var nodeMaterial = (() => {
var { isWebGPU } = BABYLON.EngineStore.LastCreatedScene.getEngine();
var shaderLanguage = isWebGPU ? BABYLON.ShaderLanguage.WGSL : BABYLON.ShaderLanguage.GLSL;
${body}return nodeMaterial;
})();
`;
}
