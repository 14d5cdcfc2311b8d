import type { Engine } from "@babylonjs/core/Engines/engine.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { Tools } from "@babylonjs/core/Misc/tools.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { wantsWebGPU } from "../shared/nav.js";
import { findImports, globalFor, moduleOfGlobal, packageNames, type IImport } from "./imports.js";

type CreateScene = (() => Scene | Promise<Scene>) | undefined;

/** A frame's globals, which are those of Babylon's playground. */
interface IScriptWindow extends Window {
    BABYLON: { Engine: typeof Engine; WebGPUEngine: typeof WebGPUEngine; Tools: typeof Tools };
    canvas: HTMLCanvasElement;
    engine?: Engine | WebGPUEngine;
    scene: Scene;
    URL: typeof URL;
    onScriptLoaded(createScene: CreateScene): void;
}

export type ErrorListener = (message: string, line: number | null) => void;

class ImportError extends Error {
    public readonly line: number;

    public constructor(imports: IImport[], cure: string) {
        super(`Could not import ${imports.map(({ specifier }) => `"${specifier}"`).join(" or ")}. ${cure}`);
        this.line = imports[0]?.line;
    }
}

/** Runs a `createScene` script in a new frame, which replaces what `host` holds, so that nothing is left over. */
export function runScript(code: string, host: HTMLElement, onError: ErrorListener): void {
    const frame = Object.assign(document.createElement("iframe"), { src: "frame.html", title: "Result" });
    const report: ErrorListener = (message, line) => frame.isConnected && onError(message, line);
    frame.onload = () => void startAsync(frame.contentWindow as IScriptWindow, code, report);
    stopScript(host, frame);
}

export function stopScript(host: HTMLElement, replacement: HTMLElement): void {
    try {
        (host.querySelector("iframe")?.contentWindow as IScriptWindow | null)?.engine?.dispose();
    } catch {
        // What a script has broken goes with its frame.
    }
    host.replaceChildren(replacement);
}

/** It is freed with the frame. */
const moduleUrl = (frame: IScriptWindow, text: string): string =>
    frame.URL.createObjectURL(new Blob([text], { type: "text/javascript" }));

async function startAsync(frame: IScriptWindow, code: string, onError: ErrorListener): Promise<void> {
    const handOver = `\n;onScriptLoaded(typeof createScene === "function" ? createScene : undefined);`;
    const src = moduleUrl(frame, code + handOver);
    const report = (error: Error | undefined, line: number | null = null): void => {
        const inScript = error?.stack?.split(`${src}:`)[1];
        // `LoadScriptAsync` rejects with the script element's event.
        const url = (error as { target?: HTMLScriptElement } | undefined)?.target?.src;
        onError(
            url ? `Could not load ${url}` : (error?.message ?? String(error)),
            inScript ? parseInt(inScript, 10) : line,
        );
    };
    frame.addEventListener("error", (event) =>
        report(event.error ?? event.message, event.filename === src ? event.lineno : null),
    );
    frame.addEventListener("unhandledrejection", (event) => report(event.reason));
    try {
        const engine = (frame.engine = await createEngineAsync(frame));
        const createScene = await loadAsync(frame, src, findImports(code));
        const scene = await createScene?.();
        if (!scene?.render) {
            throw new Error("The script must define a function createScene that returns a scene.");
        }
        frame.scene = scene;
        frame.onresize = () => engine.resize();
        engine.resize();
        engine.runRenderLoop(() => scene.render());
    } catch (error) {
        report(error as Error, error instanceof ImportError ? error.line : null);
    }
}

async function createEngineAsync(frame: IScriptWindow): Promise<Engine | WebGPUEngine> {
    const { Engine, WebGPUEngine } = frame.BABYLON;
    const canvas = (frame.canvas = frame.document.querySelector("canvas")!);
    if (wantsWebGPU && !(await WebGPUEngine.IsSupportedAsync)) {
        throw new Error("This browser has no WebGPU. Choose WebGL2 at the top right.");
    }
    return wantsWebGPU ? WebGPUEngine.CreateAsync(canvas) : new Engine(canvas, true);
}

/** Runs the script's top level, with its imports of packages led to the frame's globals. */
async function loadAsync(frame: IScriptWindow, src: string, imports: IImport[]): Promise<CreateScene> {
    const others = imports.filter((each) => !globalFor(each));
    const unknown = others.find(({ specifier }) => !URL.canParse(specifier));
    if (unknown) {
        throw new ImportError([unknown], `A script can import a whole URL, or ${packageNames.join(", ")}.`);
    }
    const urls: Record<string, string> = {};
    for (const name of new Set(imports.flatMap((each) => globalFor(each) ?? []))) {
        if (name === "CLIPMAPS") {
            await frame.BABYLON.Tools.LoadScriptAsync("/dist/babylon-clipmaps.umd.js");
        }
        urls[name] = moduleUrl(frame, moduleOfGlobal(name, Reflect.get(frame, name)));
    }
    const map = Object.fromEntries(imports.filter(globalFor).map((each) => [each.specifier, urls[globalFor(each)!]]));
    const addScript = (properties: object): void =>
        frame.document.body.append(Object.assign(frame.document.createElement("script"), properties));
    addScript({ type: "importmap", text: JSON.stringify({ imports: map }) });
    return new Promise((resolve, reject) => {
        frame.onScriptLoaded = resolve;
        // A browser does not say which module it could not fetch.
        const cure = "Check the address, and that its server allows other origins.";
        addScript({ type: "module", src, onerror: () => reject(new ImportError(others, cure)) });
    });
}
