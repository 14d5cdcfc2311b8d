import type { Scene } from "@babylonjs/core/scene.js";
import type { InspectorToken } from "@babylonjs/inspector";
import { ClipmapTerrain } from "babylon-clipmaps";
import { rootsOf } from "../../src/editor/inspector/entities.js";
import { element, showError } from "../shared/page.js";

/** The Inspector covers the page's panels, so while it is open its button stands in the bar above them. */
function moveAside(button: HTMLButtonElement, inspector: InspectorToken): void {
    const [place, label] = [new Text(), button.textContent];
    button.replaceWith(place);
    button.textContent = "Close the Inspector";
    element("#engine").before(button);
    inspector.onDisposed.add(() => place.replaceWith(Object.assign(button, { textContent: label })));
}

/** Makes the page's menu follow the debug view that the Inspector sets. */
function followView(scene: Scene, inspector: InspectorToken): void {
    const menu = element<HTMLSelectElement>("#view");
    const views = new WeakMap<ClipmapTerrain, string>();
    const follow = (): void => {
        for (const terrain of rootsOf(scene).filter((root) => root instanceof ClipmapTerrain)) {
            // A new terrain has yet to be given the menu's view.
            if ((views.get(terrain) ?? terrain.debugView) !== terrain.debugView) {
                Object.assign(menu, { value: terrain.debugView }).dispatchEvent(new Event("change"));
            }
            views.set(terrain, terrain.debugView);
        }
    };
    const timer = setInterval(follow, 200);
    follow();
    inspector.onDisposed.add(() => {
        clearInterval(timer);
        follow();
    });
}

/** Makes a button open and close Babylon's Inspector, which is bundled and loaded on the first press. */
export function connectInspectorButton(button: HTMLButtonElement, scene: Scene): void {
    const label = button.textContent;
    let inspector: InspectorToken | undefined;
    button.onclick = async () => {
        if (inspector && !inspector.isDisposed) {
            return inspector.dispose();
        }
        Object.assign(button, { disabled: true, textContent: "Loading the Inspector…" });
        sessionStorage.isOpeningInspector = true;
        inspector = await import("babylon-clipmaps/inspector")
            // Its tips for new users would cover the panel.
            .then(({ ShowClipmapInspector }) => ShowClipmapInspector(scene, { disableTeachingMoments: true }))
            .catch((error) => void showError(error));
        Object.assign(button, { disabled: false, textContent: label });
        delete sessionStorage.isOpeningInspector;
        if (inspector) {
            moveAside(button, inspector);
            followView(scene, inspector);
        }
    };
    // The development server may reload the page once it has bundled the Inspector.
    if (sessionStorage.isOpeningInspector) {
        button.click();
    }
}
