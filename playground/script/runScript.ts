import type { Engine } from "@babylonjs/core/Engines/engine.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { wantsWebGPU } from "../shared/nav.js";

/** A frame's globals, which are those of Babylon's playground. */
interface IScriptWindow extends Window {
    BABYLON: { Engine: typeof Engine; WebGPUEngine: typeof WebGPUEngine };
    canvas: HTMLCanvasElement;
    engine?: Engine | WebGPUEngine;
    scene: Scene;
    onScriptLoaded(createScene: (() => Scene | Promise<Scene>) | undefined): void;
}

export type ErrorListener = (message: string, line: number | null) => void;

/** Runs a `createScene` script in a new frame, which replaces the last one in `host`, so that nothing is left over. */
export function runScript(code: string, host: HTMLElement, onError: ErrorListener): void {
    const frame = Object.assign(document.createElement("iframe"), { src: "frame.html", title: "Result" });
    frame.onload = () => void startAsync(frame.contentWindow as IScriptWindow, code, onError);
    (host.querySelector("iframe")?.contentWindow as IScriptWindow | null)?.engine?.dispose();
    host.replaceChildren(frame);
}

async function startAsync(frame: IScriptWindow, code: string, onError: ErrorListener): Promise<void> {
    const handOver = `\n;onScriptLoaded(typeof createScene === "function" ? createScene : undefined);`;
    const src = URL.createObjectURL(new Blob([code, handOver], { type: "text/javascript" }));
    const report = (error: Error | undefined, line: number | null = null): void => {
        const inScript = error?.stack?.split(`${src}:`)[1];
        // `LoadScriptAsync` rejects with the script element's event.
        const url = (error as { target?: HTMLScriptElement } | undefined)?.target?.src;
        onError(
            url ? `Could not load ${url}` : (error?.message ?? String(error)),
            inScript ? parseInt(inScript, 10) : line,
        );
    };
    frame.addEventListener("error", (event) => report(event.error, event.filename === src ? event.lineno : null));
    frame.addEventListener("unhandledrejection", (event) => report(event.reason));
    try {
        const { BABYLON, document } = frame;
        const canvas = (frame.canvas = document.querySelector("canvas")!);
        const engine = (frame.engine = wantsWebGPU
            ? await BABYLON.WebGPUEngine.CreateAsync(canvas)
            : new BABYLON.Engine(canvas, true));
        const createScene = await new Promise<Parameters<IScriptWindow["onScriptLoaded"]>[0]>((resolve) => {
            frame.onScriptLoaded = resolve;
            document.body.append(Object.assign(document.createElement("script"), { type: "module", src }));
        });
        const scene = await createScene?.();
        if (!scene?.render) {
            throw new Error("The script must define a function createScene that returns a scene.");
        }
        frame.scene = scene;
        frame.onresize = () => engine.resize();
        engine.runRenderLoop(() => scene.render());
    } catch (error) {
        report(error as Error);
    } finally {
        URL.revokeObjectURL(src);
    }
}
