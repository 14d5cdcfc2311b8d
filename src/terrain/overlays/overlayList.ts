import { checkKeys } from "../../core/checkKeys.js";
import { check, toError } from "../../core/checks.js";
import type { IClipmapSource } from "../../core/source.js";
import type { IOverlaid } from "./overlaid.js";
import type { OverlayMap } from "./overlayMap.js";
import { TerrainOverlay, type IOverlayOptions } from "./terrainOverlay.js";

/** A terrain's overlays. The code that draws them is loaded for the first. */
export class OverlayList {
    /** Until the overlays' changes so far have reached their clipmap. */
    public pending: Promise<void> | undefined;

    private added: TerrainOverlay[] = [];
    private map: OverlayMap | undefined;

    public constructor(private readonly ground: IOverlaid) {}

    /** From the bottom up. */
    public get all(): TerrainOverlay[] {
        return this.added.filter((each) => !each.isDisposed).sort((a, b) => a.order - b.order);
    }

    public add(name: string, source: IClipmapSource, options: IOverlayOptions): TerrainOverlay {
        const isFree = typeof name === "string" && !this.all.some((each) => each.name === name);
        check(isFree, "name", "one that none of the terrain's overlays has yet", name);
        checkKeys("An overlay", options, ["opacity", "order", "isVisible", "stackSize"]);
        const aligned = this.ground._align("source", source, "imagery");
        try {
            this.added.push(new TerrainOverlay(name, source, options, aligned, () => this.update()));
        } catch (error) {
            aligned.dispose();
            throw error;
        }
        return this.added.at(-1)!;
    }

    /** One update serves all the changes of a task. */
    private update(): void {
        this.pending ??= import(/* webpackChunkName: "overlays" */ "./overlayMap.js")
            .finally(() => (this.pending = undefined))
            .then(({ OverlayMap }) => {
                const removed = this.added.filter((each) => each.isDisposed);
                this.added = this.added.filter((each) => !each.isDisposed);
                (this.map ??= new OverlayMap(this.ground)).show(this.all, removed);
            })
            .catch((error) => this.ground._surface.report(toError(error)));
    }
}
