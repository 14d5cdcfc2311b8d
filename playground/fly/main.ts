import { Scene } from "@babylonjs/core/scene.js";
import { ClipmapManager, type ClipmapTerrain } from "babylon-clipmaps";
import { createEngineAsync } from "../shared/engine.js";
import { fileOptionsIn } from "../shared/heights.js";
import { setParameters, showNav } from "../shared/nav.js";
import { chosenIn, element, foldPanelsIfCramped, showError } from "../shared/page.js";
import { showStats } from "../shared/statsPanel.js";
import { suggestQuality } from "../showcase/quality.js";
import { connectInspectorButton } from "./inspectorButton.js";
import { parsePose } from "./pose.js";
import { menus, Viewer } from "./viewer.js";
import type { Look } from "./world.js";

const query = new URLSearchParams(location.search);
/** Set by `npm start`, which cannot tell what its file is. */
const mayBePlanet = query.get("page") === "auto";
const canvas = element<HTMLCanvasElement>("canvas");

let hasOwnFile = (): boolean => false;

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

function placeOver(terrain: ClipmapTerrain): Record<string, string> {
    const { x, y, z } = terrain.getScene().activeCamera!.position;
    const ground = terrain.getHeightAtCoordinates(x, z);
    return {
        position: `${(x / 1e3).toFixed(1)}, ${(z / 1e3).toFixed(1)} km`,
        altitude: ground === null ? "off the map" : `${(y - ground).toFixed(0)} m`,
    };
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
    setInterval(() => showStats(viewer.isBusy ? null : viewer.world!.terrain, placeOver), 200);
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
    const [options, pose] = [input ? fileOptionsIn(query) : {}, parsePose(query.get("camera"))];
    await viewer.openAsync({ input, options, pose, mayBePlanet });
}

setParameters({ page: null });
showNav(() => !hasOwnFile() || confirm("Switch the back end? You will have to open your file again."));
foldPanelsIfCramped();
startAsync().catch(showError);
