import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import { Scene } from "@babylonjs/core/scene.js";
import { NodeEditor } from "@babylonjs/node-editor";
import { ClipmapManager, ClipmapTerrain } from "babylon-clipmaps";
import { InstallEditorBlocks } from "babylon-clipmaps/editor";
import { addDaylight } from "../shared/daylight.js";
import { createEngineAsync } from "../shared/engine.js";
import { createFlyCamera } from "../shared/flyCamera.js";
import { openHeightsAsync, suitNoise } from "../shared/heights.js";
import { showNav } from "../shared/nav.js";
import { element, showError } from "../shared/page.js";
import { layOut } from "./layout.js";
import { starterGraphs } from "./starterGraphs.js";

const input = new URLSearchParams(location.search).get("heights");
const hostElement = element("#editor");

/** The editor takes its preview's mesh, its environment and its logo from Babylon's servers, unless told otherwise. */
function keepEditorOffline(): void {
    Object.assign(localStorage, { PreviewType: 2, EnvType: 0, Mode: 0 });
    // A lazy image that is not displayed is never fetched.
    HTMLImageElement.prototype.setAttribute = function (name, value) {
        this.loading = this.id === "logo" ? "lazy" : "eager";
        Element.prototype.setAttribute.call(this, name, value);
    };
}

function prepare(material: NodeMaterial): NodeMaterial {
    // Less the editor's palette, properties and log.
    layOut(material, hostElement.clientWidth - 516, hostElement.clientHeight - 128);
    if (!input) {
        suitNoise(material);
    }
    return material;
}

function openEditor(nodeMaterial: NodeMaterial): void {
    const customLoadObservable = new Observable<object>();
    const graph = element<HTMLSelectElement>("#graph");
    graph.append(...Object.keys(starterGraphs).map((name) => new Option(name)));
    graph.onchange = () => {
        const starter = prepare(starterGraphs[graph.value](nodeMaterial.name, nodeMaterial.getScene()));
        customLoadObservable.notifyObservers(starter.serialize());
        starter.dispose();
    };
    nodeMaterial.onBuildObservable.add(() => (element("#error").hidden = true));
    keepEditorOffline();
    InstallEditorBlocks();
    hostElement.replaceChildren();
    NodeEditor.Show({ nodeMaterial: prepare(nodeMaterial), hostElement, customLoadObservable });
}

async function startAsync(): Promise<void> {
    const engine = await createEngineAsync(element("#view canvas"));
    const scene = new Scene(engine);
    addDaylight(scene);
    ClipmapManager.Get(scene).onErrorObservable.add(showError);
    const heights = await openHeightsAsync(input);
    const terrain = new ClipmapTerrain("terrain", scene, { heights, gridSize: 127 });
    const camera = createFlyCamera(scene, () => terrain);
    camera.fov = 1.1;
    await terrain.frameAsync(camera);
    await scene.whenReadyAsync();
    openEditor(terrain.material as NodeMaterial);
    engine.runRenderLoop(() => scene.render());
    // For the browser's console.
    Object.assign(globalThis, { scene, terrain });
}

showNav();
startAsync().catch(showError);
