import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import { Scene } from "@babylonjs/core/scene.js";
import { NodeEditor } from "@babylonjs/node-editor";
import { ClipmapManager, ClipmapTerrain } from "babylon-clipmaps";
import { InstallEditorBlocks } from "babylon-clipmaps/editor";
import { restoreLooseWires, type ISavedGraph } from "../../src/blocks/savedGraph.js";
import { addDaylight } from "../shared/daylight.js";
import { createEngineAsync } from "../shared/engine.js";
import { createFlyCamera } from "../shared/flyCamera.js";
import { openHeightsAsync, suitNoise } from "../shared/heights.js";
import { showNav, wantsWebGPU } from "../shared/nav.js";
import { element, showError } from "../shared/page.js";
import { layOut } from "./layout.js";
import { addCompanionsOnDemand } from "./companions.js";
import { GraphList } from "./graphList.js";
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

function createStarter(name: string, scene: Scene): ISavedGraph {
    const material = starterGraphs[name]("terrain material", scene);
    // Less the editor's palette, properties and log.
    layOut(material, hostElement.clientWidth - 516, hostElement.clientHeight - Math.min(128, 0.1 * innerHeight + 8));
    if (!input) {
        suitNoise(material);
    }
    const graph = material.serialize();
    material.dispose();
    return graph;
}

function showingErrors(task: () => void): () => void {
    return () => {
        try {
            task();
        } catch (error) {
            showError(error);
        }
    };
}

/** Each build starts the banner afresh. The terrain's own reports come after these, and say more. */
function showBuildErrors({ onBuildObservable, onBuildErrorObservable }: NodeMaterial): void {
    const summarize = (message: string): string => [...new Set(message.split("\n"))].slice(0, 4).join("\n");
    onBuildObservable.add(() => (element("#error").hidden = true), undefined, true);
    onBuildErrorObservable.add((message) => showError(summarize(message)), undefined, true);
}

function choose(menu: HTMLSelectElement, selectedIndex: number): void {
    Object.assign(menu, { selectedIndex }).dispatchEvent(new Event("change"));
}

/** The editor's Engine list and its Reset to default do what the page's lists do. Load leaves the open graph as kept. */
function takeOverControls(graphs: GraphList): void {
    const onChange = (event: Event): void => {
        const control = event.target as HTMLSelectElement;
        if (control.matches('div:has(> [title="Engine"]) select') && control.selectedIndex !== Number(wantsWebGPU)) {
            event.stopPropagation();
            choose(element("#engine"), control.selectedIndex);
        } else if (control.labels?.[0]?.textContent === "Load") {
            graphs.branch();
        }
    };
    const onClick = (event: Event): void => {
        if ((event.target as Element).closest("button")?.textContent === "Reset to default") {
            event.stopPropagation();
            choose(element("#graph"), 0);
        }
    };
    document.addEventListener("change", onChange, true);
    document.addEventListener("click", onClick, true);
}

function openEditor(nodeMaterial: NodeMaterial): void {
    const scene = nodeMaterial.getScene();
    const menu = element<HTMLSelectElement>("#graph");
    const starters = Object.keys(starterGraphs).map((name) => [name, () => createStarter(name, scene)]);
    const graphs = new GraphList(menu, nodeMaterial, Object.fromEntries(starters));
    const customLoadObservable = new Observable<ISavedGraph>();
    const load = (graph: ISavedGraph): void => void customLoadObservable.notifyObservers(graph);
    menu.onchange = showingErrors(() => graphs.open(menu.value, load));
    element("#forget").onclick = showingErrors(() => graphs.forget(load));
    showBuildErrors(nodeMaterial);
    showingErrors(() =>
        graphs.reopen((graph) => {
            nodeMaterial.parseSerializedObject(graph);
            restoreLooseWires(nodeMaterial, graph);
            nodeMaterial.build();
            // Or WebGPU would draw the first frame with the default graph's shader, and without its lights.
            nodeMaterial.resetDrawCache();
        }),
    )();

    // The editor tells of no change that needs no build, so any gesture may have been one.
    const keep = showingErrors(() => graphs.keep());
    nodeMaterial.onBuildObservable.add(() => setTimeout(keep));
    ["pointerup", "keyup", "drop"].forEach((type) => addEventListener(type, () => setTimeout(keep), true));
    addEventListener("pagehide", keep);
    takeOverControls(graphs);

    keepEditorOffline();
    InstallEditorBlocks();
    hostElement.replaceChildren();
    NodeEditor.Show({ nodeMaterial, hostElement, customLoadObservable });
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
    addCompanionsOnDemand(terrain, showError);
    openEditor(terrain.material as NodeMaterial);
    engine.runRenderLoop(() => scene.render());
    // For the browser's console.
    Object.assign(globalThis, { scene, terrain });
}

showNav();
startAsync().catch((error) => {
    hostElement.replaceChildren();
    showError(error);
});
