import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Scene } from "@babylonjs/core/scene.js";
import { ClipmapManager, ClipmapTerrain, type IClipmapSource, type TerrainDebugView } from "babylon-clipmaps";
import { addDaylight } from "../shared/daylight.js";
import { createEngineAsync } from "../shared/engine.js";
import { createFlyCamera } from "../shared/flyCamera.js";
import { openHeightsAsync, suitNoise } from "../shared/heights.js";
import { showNav } from "../shared/nav.js";
import { element, showError } from "../shared/page.js";
import { findViewpointAsync } from "../shared/viewpoint.js";
import { fitUnitlessAsync } from "./fitUnitless.js";
import { connectInspectorButton } from "./inspectorButton.js";
import { showStats } from "./statsPanel.js";

const query = new URLSearchParams(location.search);
const canvas = element<HTMLCanvasElement>("canvas");
const view = element<HTMLSelectElement>("#view");
const loading = element<HTMLProgressElement>("#loading");

async function startAsync(): Promise<void> {
    const engine = await createEngineAsync(canvas);
    const scene = new Scene(engine);
    let terrain: ClipmapTerrain | null = null;
    let source: IClipmapSource | null = null;
    let latestRequest = 0;
    let isOpening = false;
    const camera = createFlyCamera(scene, () => terrain);
    addDaylight(scene);
    ClipmapManager.Get(scene).onErrorObservable.add(showError);

    /** Shows a file, a URL, or with neither, noise. What is showing stays if the new one cannot be opened. */
    async function showAsync(input: string | File | null): Promise<void> {
        const request = ++latestRequest;
        element("#error").hidden = isOpening = true;
        try {
            const heights = await openHeightsAsync(input);
            if (request !== latestRequest) {
                return heights.dispose();
            }
            terrain?.dispose();
            source?.dispose();
            source = heights;
            const shown = (terrain = new ClipmapTerrain("terrain", scene, { heights }));
            shown.debugView = view.value as TerrainDebugView;
            if (!input) {
                (shown.material as NodeMaterial).onBuildObservable.addOnce(suitNoise);
            }
            const name = input instanceof File ? input.name : input?.replace(/[?#].*/, "").replace(/.*\//, "");
            element("#name").textContent = name ?? "Endless noise";
            shown.meshes[0].isVisible = false;
            if (await fitUnitlessAsync(shown, heights)) {
                element("#name").append(" (it has no units, so it is scaled to fit; see spacing and maxHeight)");
            }
            await findViewpointAsync(camera, shown, heights);
            shown.meshes[0].isVisible = true;
        } catch (error) {
            showError(error);
        } finally {
            isOpening &&= request !== latestRequest;
        }
    }

    connectInspectorButton(element("#inspector"), scene);
    view.onchange = () => terrain && (terrain.debugView = view.value as TerrainDebugView);
    element("#controls").onsubmit = (event) => {
        event.preventDefault();
        void showAsync(element<HTMLInputElement>("#url").value.trim() || null);
    };
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
        event.preventDefault();
        const file = event.dataTransfer?.files[0];
        void (file && showAsync(file));
    };

    engine.runRenderLoop(() => scene.render());
    setInterval(() => {
        loading.hidden = !isOpening && (!terrain || terrain.isSettled);
        if (terrain && !isOpening) {
            loading.value = terrain.stats.progress;
            showStats(element("#stats"), terrain);
        } else {
            loading.removeAttribute("value");
        }
    }, 200);
    // For the browser's console.
    Object.defineProperties(globalThis, { scene: { value: scene }, terrain: { get: () => terrain } });
    canvas.focus();
    await showAsync(query.get("heights"));
}

showNav();
startAsync().catch(showError);
