import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ClipmapManager, type TerrainDebugView } from "babylon-clipmaps";
import { addDaylight, type IDaylight } from "../shared/daylight.js";
import { createFlyCamera } from "../shared/flyCamera.js";
import { fileOptions, isWholeBody, nameOfInput, openHeightsAsync, type FileOptions } from "../shared/heights.js";
import { setParameters } from "../shared/nav.js";
import { element, isAbort, messageOf, showError } from "../shared/page.js";
import { qualities } from "../showcase/quality.js";
import { offerOptions, optionsNamedIn } from "./optionFields.js";
import { formatPose, getPose, setPose, type Pose } from "./pose.js";
import { World, type Look } from "./world.js";

/** Files, a URL, or with neither, noise; and what the user has said of that input alone. */
export interface IRequest {
    input: string | File[] | null;
    options: FileOptions;
    /** The fields that were offered for it before, which stay. */
    offered?: string[];
    pose?: Pose;
    /** Whether a whole body goes on to the Planet page. */
    mayBePlanet?: boolean;
}

export const menus = {
    look: element<HTMLSelectElement>("#look"),
    quality: element<HTMLSelectElement>("#quality"),
    view: element<HTMLSelectElement>("#view"),
};

const nameOf = ({ input }: IRequest): string => (input ? nameOfInput(input) : "Endless noise");

/** Shows one world at a time as the menus ask, and keeps the page's panel and address in step with it. */
export class Viewer {
    public world: World | null = null;
    /** The user's choice, without which a look is chosen for each world. */
    public look: Look | undefined;

    private readonly camera: FreeCamera;
    private readonly daylight: IDaylight;
    private shown: IRequest = { input: null, options: {} };
    private opening: AbortController | null = null;

    public constructor(private readonly scene: Scene) {
        this.camera = createFlyCamera(
            scene,
            () => this.world?.terrain ?? null,
            () => this.world?.waterLevel,
        );
        this.daylight = addDaylight(scene);
        ClipmapManager.Get(scene).onErrorObservable.add((error) => this.refuse(this.shown, error));
    }

    public get isBusy(): boolean {
        return !!this.opening || !this.world?.terrain?.meshes[0].isVisible;
    }

    /** Whether what shows came from the user's disk, and so would not outlast the page. */
    public get hasOwnFile(): boolean {
        return Array.isArray(this.shown.input);
    }

    /** Gives up any earlier request. What is showing stays if this one cannot be opened, and else noise shows. */
    public async openAsync(request: IRequest): Promise<void> {
        element("#error").hidden = element("#options").hidden = true;
        this.opening?.abort();
        const opening = new AbortController();
        this.setOpening(opening, request);
        try {
            await this.replaceWorldAsync(request, opening.signal);
        } catch (error) {
            if (this.opening === opening) {
                if (request.input && !this.world?.survey) {
                    void this.openAsync({ input: null, options: {} });
                }
                this.refuse(request, error);
            }
        }
        if (this.opening === opening) {
            this.setOpening(null, request);
        }
    }

    public cancel(): void {
        this.opening?.abort();
    }

    /** Makes the terrain anew, for another look or quality. */
    public async dressAsync(): Promise<void> {
        const { world } = this;
        const quality = qualities[menus.quality.value as keyof typeof qualities];
        this.scene.getEngine().setHardwareScalingLevel(1 / Math.min(devicePixelRatio, quality.pixelRatio));
        if (world) {
            menus.look.value = await world.showAsync(this.look, quality);
            this.showView();
            const { note, cures } = world.survey!.proportions;
            element("#note").textContent = note;
            // A refused file's fields stay.
            if (element("#options").hidden) {
                this.offer(this.shown, cures);
            }
        }
    }

    public showView(): void {
        if (this.world?.terrain) {
            this.world.terrain.debugView = menus.view.value as TerrainDebugView;
        }
    }

    public goHome(): void {
        if (this.world?.survey) {
            setPose(this.camera, this.world.survey.home);
        }
    }

    public updateAddress(): void {
        const { input, options } = this.shown;
        const home = this.world?.survey?.home;
        if (home) {
            const pose = formatPose(getPose(this.camera));
            const camera = input || pose !== formatPose(home) ? pose : null;
            // No link can open a user's own file, so the address then has nothing of it.
            const view = Array.isArray(input) ? {} : { heights: input, ...options, camera };
            const names = ["heights", ...Object.keys(fileOptions), "camera"];
            setParameters({ ...Object.fromEntries(names.map((name) => [name, null])), ...view });
        }
    }

    private async replaceWorldAsync(request: IRequest, signal: AbortSignal): Promise<void> {
        const heights = await openHeightsAsync(request.input, request.options, signal);
        if (signal.aborted) {
            heights.dispose();
            throw signal.reason;
        }
        if (request.mayBePlanet && isWholeBody(heights)) {
            return location.replace(`/planet/${location.search}`);
        }
        this.world?.dispose();
        const world = (this.world = new World(heights, request.options, this.camera, this.daylight, request.pose));
        this.shown = request;
        Object.assign(element("#name"), { textContent: nameOf(request), title: nameOf(request) });
        element("#note").textContent = "";
        // A server can also stop answering after the file's header.
        signal.onabort = () => {
            if (!world.survey) {
                world.dispose();
                this.world = null;
            }
        };
        // Another look, chosen meanwhile, takes over from this one.
        await this.dressAsync().catch((error) => (isAbort(error) && !signal.aborted) || Promise.reject(error));
    }

    private setOpening(opening: AbortController | null, request: IRequest): void {
        this.opening = opening;
        element("#status").hidden = !opening || !request.input;
        element("#status span").textContent = `Opening ${nameOf(request)}…`;
    }

    private refuse(request: IRequest, error: unknown): void {
        if (!isAbort(error)) {
            showError(error);
            // A file's name can hold any word.
            const names = optionsNamedIn(messageOf(error).replace(nameOf(request), ""));
            if (names.length > 0 || Object.keys(request.options).length > 0) {
                this.offer(request, names);
                element<HTMLDetailsElement>("#menu").open = true;
            }
        }
    }

    private offer(request: IRequest, names: string[]): void {
        const offered = [...new Set([...names, ...(request.offered ?? [])])];
        const reopen = (options: FileOptions): void => {
            element("canvas").focus();
            void this.openAsync({ input: request.input, options, offered });
        };
        offerOptions(request === this.shown ? "" : `For ${nameOf(request)}:`, offered, request.options, reopen);
    }
}
