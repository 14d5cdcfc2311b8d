// The Inspector has no UMD build, so its tests and its picture in the docs use a bundle made here.
import { bundleAsync } from "./bundle.js";

const entry = `
    import * as BABYLON from "@babylonjs/core";
    import * as CLIPMAPS from "./src/index.ts";
    import { ShowClipmapInspector } from "./src/editor/inspector/index.ts";
    Object.assign(globalThis, { BABYLON, CLIPMAPS: { ...CLIPMAPS, ShowClipmapInspector } });`;

/** Writes `.cache/umd/inspector.js`, which defines `BABYLON`, and `CLIPMAPS` with `ShowClipmapInspector`. */
export function buildInspectorBundle() {
    return bundleAsync({
        stdin: { contents: entry, resolveDir: "." },
        outfile: ".cache/umd/inspector.js",
        bundle: true,
        target: "es2022",
        // The Inspector imports these only on a button's press.
        external: ["@babylonjs/*-editor", "node:*"],
        logLevel: "error",
    });
}

/** Loads the bundle into a blank page of a server that has the routes of `useLibraryPage`. */
export async function loadInspector(page) {
    await page.addScriptTag({ url: "/umd/inspector.js" });
    await page.addScriptTag({ url: "/page/kit.js", type: "module" });
}

/** Picks an entry of the scene explorer's "Clipmaps" by its path. */
export async function selectClipmap(page, ...path) {
    const entry = (name) => page.getByRole("treeitem").filter({ has: page.getByText(name, { exact: true }) });
    for (const parent of ["Clipmaps", ...path.slice(0, -1)]) {
        if ((await entry(parent).last().getAttribute("aria-expanded")) !== "true") {
            await entry(parent).last().locator(".fui-TreeItemLayout__expandIcon").click();
        }
    }
    await entry(path.at(-1)).last().click();
}

/** The line of the properties pane that has a label. */
export const propertyLine = (page, label) => page.locator("div:has(> #property)", { hasText: label });
