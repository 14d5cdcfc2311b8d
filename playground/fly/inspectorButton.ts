import type { Scene } from "@babylonjs/core/scene.js";
import type { InspectorToken } from "@babylonjs/inspector";
import { showError } from "../shared/page.js";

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
        try {
            const { ShowClipmapInspector } = await import("babylon-clipmaps/inspector");
            // Its tips for new users would cover the panel.
            inspector = ShowClipmapInspector(scene, { disableTeachingMoments: true });
        } catch (error) {
            showError(error);
        }
        Object.assign(button, { disabled: false, textContent: label });
        delete sessionStorage.isOpeningInspector;
    };
    // The development server may reload the page once it has bundled the Inspector.
    if (sessionStorage.isOpeningInspector) {
        button.click();
    }
}
