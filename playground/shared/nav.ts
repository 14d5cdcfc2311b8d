const pages = { fly: "Fly", planet: "Planet", script: "Script", editor: "Editor", bench: "Benchmark" };

/** The back end that the page's `engine` parameter asks for. */
export const wantsWebGPU = new URLSearchParams(location.search).get("engine") === "webgpu";

/** Changes the page's parameters without loading it again. The links to the other pages take them along. */
export function setParameters(changes: Record<string, string | null | undefined>): void {
    const url = new URL(location.href);
    for (const [name, value] of Object.entries(changes)) {
        if (value) {
            url.searchParams.set(name, value);
        } else {
            url.searchParams.delete(name);
        }
    }
    url.search = url.search.replaceAll("%2C", ",");
    if (url.href !== location.href) {
        history.replaceState(null, "", url);
        document.querySelectorAll<HTMLAnchorElement>("nav a").forEach((link) => (link.search = url.search));
    }
}

/**
 * Fills the page's `nav` with links to the pages and the switch between back ends.
 * @param maySwitch is asked before the switch loads the page again
 */
export function showNav(maySwitch = (): boolean => true): void {
    const title = Object.assign(document.createElement("strong"), { textContent: "babylon-clipmaps" });
    const links = Object.entries(pages).map(([page, textContent]) => {
        const link = Object.assign(document.createElement("a"), { textContent, href: `/${page}/${location.search}` });
        link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
        return link;
    });
    const backEnd = Object.assign(document.createElement("select"), { id: "engine", ariaLabel: "Back end" });
    backEnd.append(new Option("WebGL2", "webgl2"), new Option("WebGPU", "webgpu", false, wantsWebGPU));
    backEnd.onchange = () => {
        if (!maySwitch()) {
            backEnd.selectedIndex = Number(wantsWebGPU);
            return;
        }
        const url = new URL(location.href);
        url.searchParams.set("engine", backEnd.value);
        location.assign(url);
    };
    document.querySelector("nav")!.append(title, ...links, backEnd);
}
