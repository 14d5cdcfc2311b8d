import { Scene } from "@babylonjs/core/scene.js";
import { ClipmapManager, type TerrainDebugView } from "babylon-clipmaps";
import { addDaylight } from "../shared/daylight.js";
import { createEngineAsync } from "../shared/engine.js";
import { createFlyCamera } from "../shared/flyCamera.js";
import { openHeightsAsync } from "../shared/heights.js";
import { showNav } from "../shared/nav.js";
import { element, showError } from "../shared/page.js";
import { qualities, suggestQuality } from "../showcase/quality.js";
import { connectInspectorButton } from "./inspectorButton.js";
import { showStats } from "./statsPanel.js";
import { World, type Look } from "./world.js";

const query = new URLSearchParams(location.search);
const canvas = element<HTMLCanvasElement>("canvas");
const [view, look, quality] = ["#view", "#look", "#quality"].map((id) => element<HTMLSelectElement>(id));
const loading = element<HTMLProgressElement>("#loading");

/** The page's parameter of a menu's name, if it is one of that menu's choices. */
function chosenIn(menu: HTMLSelectElement): string | undefined {
    return Array.from(menu.options).find(({ value }) => value === query.get(menu.id))?.value;
}

async function startAsync(): Promise<void> {
    const engine = await createEngineAsync(canvas);
    const scene = new Scene(engine);
    let world: World | null = null;
    let latestRequest = 0;
    let running = 0;
    let chosenLook = chosenIn(look) as Look | undefined;
    const camera = createFlyCamera(scene, () => world?.terrain ?? null);
    const daylight = addDaylight(scene);
    ClipmapManager.Get(scene).onErrorObservable.add(showError);
    quality.value = chosenIn(quality) ?? suggestQuality(engine);

    /** A task that a later one has overtaken ends with an `AbortError`, which is no fault. */
    async function runAsync(task: () => Promise<void>): Promise<void> {
        element("#error").hidden = true;
        running++;
        await task().catch((error) => error?.name === "AbortError" || showError(error));
        running--;
    }

    async function showAsync(shown: World): Promise<void> {
        const settings = qualities[quality.value as keyof typeof qualities];
        engine.setHardwareScalingLevel(1 / Math.min(devicePixelRatio, settings.pixelRatio));
        look.value = await shown.showAsync(chosenLook, settings);
        shown.terrain!.debugView = view.value as TerrainDebugView;
    }

    /** Shows a file, a URL, or with neither, noise. What is showing stays if the new one cannot be opened. */
    const openAsync = (input: string | File[] | null): Promise<void> =>
        runAsync(async () => {
            const request = ++latestRequest;
            const heights = await openHeightsAsync(input);
            if (request !== latestRequest) {
                return heights.dispose();
            }
            world?.dispose();
            const shown = (world = new World(heights, camera, daylight));
            const name = Array.isArray(input)
                ? input.map(({ name }) => name).join(", ")
                : input?.replace(/[?#].*/, "").replace(/.*\//, "");
            element("#name").textContent = name ?? "Endless noise";
            await showAsync(shown);
            if (shown.isFitted) {
                element("#name").append(" (it has no units, so it is scaled to fit; see spacing and maxHeight)");
            }
        });

    connectInspectorButton(element("#inspector"), scene);
    view.onchange = () => world?.terrain && (world.terrain.debugView = view.value as TerrainDebugView);
    look.onchange = quality.onchange = ({ target }) => {
        chosenLook = target === look ? (look.value as Look) : chosenLook;
        void (world && runAsync(() => showAsync(world!)));
    };
    element("#controls").onsubmit = (event) => {
        event.preventDefault();
        void openAsync(element<HTMLInputElement>("#url").value.trim() || null);
    };
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
        event.preventDefault();
        const files = Array.from(event.dataTransfer?.files ?? []);
        void (files.length && openAsync(files));
    };

    engine.runRenderLoop(() => scene.render());
    setInterval(() => {
        const terrain = world?.terrain;
        loading.hidden = !running && (!terrain || terrain.isSettled);
        if (terrain && !running) {
            loading.value = terrain.stats.progress;
            showStats(element("#stats"), terrain);
        } else {
            loading.removeAttribute("value");
        }
    }, 200);
    // For the browser's console.
    Object.defineProperties(globalThis, {
        scene: { value: scene },
        terrain: { get: () => world?.terrain },
        manager: { value: ClipmapManager.Get(scene) },
    });
    canvas.focus();
    await openAsync(query.get("heights"));
}

showNav();
startAsync().catch(showError);
