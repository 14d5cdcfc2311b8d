// Pages with the UMD builds of Babylon, the library and the Node Material Editor. The docs' pictures use them too.

/** Loads the scripts into a blank page, from a server that has the routes of `useLibraryPage`. */
export async function loadEditor(page) {
    await page.addScriptTag({ url: "/babylon/babylon.js" });
    await page.addScriptTag({ url: "/umd/babylon-clipmaps.umd.js" });
    await page.addScriptTag({ path: "node_modules/@babylonjs/node-editor/dist/babylon.nodeEditor.js" });
    await page.addScriptTag({ url: "/page/kit.js", type: "module" });
    await page.addScriptTag({ url: "/page/editorKit.js", type: "module" });
}

/** Answers the editor's own requests for its logo and its font with nothing, also in pop-ups. */
export async function stubEditorAssets(page) {
    const isAsset = (url) => /logo-babylonjs|use\.typekit\.net/.test(url.href);
    for (const target of [page, page.context()]) {
        await target.route(isAsset, (route) => route.fulfill({ body: "", contentType: "text/css" }));
    }
}
