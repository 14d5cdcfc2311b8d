import type { ISavedGraph } from "../blocks/savedGraph.js";

const mostSteps = 256;

/** Panning and zooming are no steps. */
const describe = (graph: ISavedGraph): string =>
    JSON.stringify({ ...graph, editorData: { ...graph.editorData, x: 0, y: 0, zoom: 0 } });

/** Undo and redo by whole graphs. They share their strings, so an embedded texture is not kept again for each step. */
export class GraphHistory {
    private steps: ISavedGraph[] = [];
    private at = -1;
    private isStoreDue = false;

    public constructor(
        private readonly read: () => ISavedGraph,
        private readonly write: (graph: ISavedGraph) => void,
    ) {}

    /** Makes one step of all that the running event handler changes. */
    public async storeSoonAsync(): Promise<void> {
        this.isStoreDue = true;
        await null;
        if (this.isStoreDue) {
            this.store();
        }
    }

    /** Goes back by -1, or forward by 1. */
    public move(by: number): void {
        this.store();
        const graph = this.steps[this.at + by];
        if (graph) {
            this.at += by;
            // A copy, since parsing changes what it is given.
            this.write(JSON.parse(JSON.stringify(graph)));
            // The same graph, under its new ids.
            this.steps[this.at] = this.read();
            this.isStoreDue = false;
        }
    }

    public clear(): void {
        [this.steps, this.at] = [[], -1];
    }

    private store(): void {
        this.isStoreDue = false;
        const graph = this.read();
        if (this.at < 0 || describe(graph) !== describe(this.steps[this.at])) {
            this.steps = [...this.steps.slice(0, this.at + 1), graph].slice(-mostSteps);
            this.at = this.steps.length - 1;
        }
    }
}
