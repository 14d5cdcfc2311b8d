import { Scene } from "@babylonjs/core/scene.js";
import { ClipmapManager } from "babylon-clipmaps";
import { createEngineAsync } from "../shared/engine.js";
import { fileOptionsIn } from "../shared/heights.js";
import { setParameters, showNav } from "../shared/nav.js";
import { element, showError } from "../shared/page.js";
import { suggestQuality } from "../showcase/quality.js";
import { connectInspectorButton } from "./inspectorButton.js";
import { parsePose } from "./pose.js";
import { showStats } from "./statsPanel.js";
import { menus, Viewer } from "./viewer.js";
import type { Look } from "./world.js";

const query = new URLSearchParams(location.search);
const canvas = element<HTMLCanvasElement>("canvas");
const loading = element<HTMLProgressElement>("#loading");

let hasOwnFile = (): boolean => false;

/** The page's parameter of a menu's name, if it is one of that menu's choices. */
function chosenIn(menu: HTMLSelectElement): string | undefined {
    return Array.from(menu.options).find(({ value }) => value === query.get(menu.id))?.value;
}

function connectMenus(viewer: Viewer): void {
    for (const menu of Object.values(menus)) {
        menu.onchange = () => {
            setParameters({ [menu.id]: menu.value });
            viewer.look = menu === menus.look ? (menu.value as Look) : viewer.look;
            return menu === menus.view ? viewer.showView() : viewer.dressAsync().catch(showError);
        };
    }
    element("#home").onclick = () => viewer.goHome();
    document.addEventListener("keydown", ({ code, target, ctrlKey, metaKey }) => {
        if (code === "KeyH" && !ctrlKey && !metaKey && (target as Element).matches("canvas, .panel :not(input)")) {
            viewer.goHome();
        }
    });
}

function connectFiles(viewer: Viewer): void {
    const [url, picker] = [element<HTMLInputElement>("#url"), element<HTMLInputElement>("#files")];
    const open = (input: string | File[] | null): void => {
        url.value = typeof input === "string" ? input : "";
        canvas.focus();
        void viewer.openAsync({ input, options: {} });
    };
    const openFiles = (files?: FileList | null): void => void (files?.length && open(Array.from(files)));
    url.value = query.get("heights") ?? "";
    url.form!.onsubmit = (event) => {
        event.preventDefault();
        open(url.value.trim() || null);
    };
    element("#pick").onclick = () => picker.click();
    picker.onchange = () => {
        openFiles(picker.files);
        // So that the same file can be picked again.
        picker.value = "";
    };
    element("#noise").onclick = () => open(null);
    element("#cancel").onclick = () => viewer.cancel();
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
        event.preventDefault();
        openFiles(event.dataTransfer?.files);
    };
}

function showProgress({ world, isBusy }: Viewer): void {
    const terrain = isBusy ? null : world!.terrain;
    loading.hidden = !!terrain?.isSettled;
    if (terrain) {
        loading.value = terrain.stats.progress;
        showStats(element("#stats"), terrain);
    } else {
        loading.removeAttribute("value");
    }
}

async function startAsync(): Promise<void> {
    const engine = await createEngineAsync(canvas);
    const scene = new Scene(engine);
    const viewer = new Viewer(scene);
    hasOwnFile = () => viewer.hasOwnFile;
    viewer.look = chosenIn(menus.look) as Look | undefined;
    menus.quality.value = chosenIn(menus.quality) ?? suggestQuality(engine);
    menus.view.value = chosenIn(menus.view) ?? "none";
    connectMenus(viewer);
    connectFiles(viewer);
    connectInspectorButton(element("#inspector"), scene);

    engine.runRenderLoop(() => scene.render());
    setInterval(() => showProgress(viewer), 200);
    // Safari refuses more than three changes of address a second.
    setInterval(() => viewer.updateAddress(), 500);
    // For the browser's console.
    Object.defineProperties(globalThis, {
        scene: { value: scene },
        terrain: { get: () => viewer.world?.terrain },
        manager: { value: ClipmapManager.Get(scene) },
    });
    canvas.focus();
    const input = query.get("heights") || null;
    await viewer.openAsync({ input, options: input ? fileOptionsIn(query) : {}, pose: parsePose(query.get("camera")) });
}

showNav(() => !hasOwnFile() || confirm("Switch the back end? You will have to open your file again."));
if (matchMedia("(max-width: 520px), (pointer: coarse) and (max-height: 520px)").matches) {
    document.querySelectorAll("details").forEach((panel) => (panel.open = false));
}
startAsync().catch(showError);
