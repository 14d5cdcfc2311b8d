import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Scene } from "@babylonjs/core/scene.js";
import {
    ClipmapManager,
    ClipmapTerrain,
    CreateNoiseHeights,
    OpenHeightsAsync,
    type IClipmapSource,
    type TerrainDebugView,
} from "babylon-clipmaps";
import { addDaylight } from "../shared/daylight.js";
import { createEngineAsync } from "../shared/engine.js";
import { createFlyCamera } from "../shared/flyCamera.js";
import { showNav } from "../shared/nav.js";
import { findViewpointAsync } from "../shared/viewpoint.js";
import { showStats } from "./statsPanel.js";

/** Settings of the default material that suit the noise: grey rock, and snow lower down. */
const alpineLook = { "palette top": 7000, "snow line": 1300 };

const element = <T extends HTMLElement>(selector: string): T => document.querySelector<T>(selector)!;
const query = new URLSearchParams(location.search);
const canvas = element<HTMLCanvasElement>("canvas");
const view = element<HTMLSelectElement>("#view");
const loading = element<HTMLProgressElement>("#loading");

function showError(error: unknown): void {
    if (!(error instanceof Error && error.name === "AbortError")) {
        const textContent = error instanceof Error ? error.message : String(error);
        Object.assign(element("#error"), { hidden: false, textContent });
    }
}

/** The page's parameters may say what a file does not. */
function openAsync(input: string | File): Promise<IClipmapSource> {
    const numbers = ["spacing", "minHeight", "maxHeight"].filter((name) => query.has(name));
    const options = Object.fromEntries(numbers.map((name) => [name, Number(query.get(name))]));
    return OpenHeightsAsync(input, { ...options, encoding: (query.get("encoding") ?? undefined) as undefined });
}

async function startAsync(): Promise<void> {
    const engine = await createEngineAsync(canvas);
    const scene = new Scene(engine);
    let terrain: ClipmapTerrain | null = null;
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
            const heights = input ? await openAsync(input) : CreateNoiseHeights({ seed: 1 });
            if (request !== latestRequest) {
                return heights.dispose();
            }
            terrain?.dispose();
            terrain?.heightClipmap.source.dispose();
            const shown = (terrain = new ClipmapTerrain("terrain", scene, { heights }));
            shown.debugView = view.value as TerrainDebugView;
            if (!input) {
                const material = shown.material as NodeMaterial;
                material.onBuildObservable.addOnce(() => {
                    for (const [name, value] of Object.entries(alpineLook)) {
                        (material.getBlockByName(name) as InputBlock).value = value;
                    }
                });
            }
            const name = input instanceof File ? input.name : input?.replace(/[?#].*/, "").replace(/.*\//, "");
            element("#name").textContent = name ?? "Endless noise";
            shown.meshes[0].isVisible = false;
            await findViewpointAsync(camera, shown, heights);
            shown.meshes[0].isVisible = true;
        } catch (error) {
            showError(error);
        } finally {
            isOpening &&= request !== latestRequest;
        }
    }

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
