import type { EditedHeights, IChange } from "./editedHeights.js";

/** The oldest steps are forgotten beyond this many bytes. */
const mostBytes = 64 << 20;

/** Undo and redo. A step is the changes that take something back, in the order in which it happened. */
export class History {
    public readonly done: IChange[][] = [];
    public readonly undone: IChange[][] = [];

    /** The step that changes join, while a stroke lasts. */
    private stroke: IChange[] | null = null;
    private bytes = 0;

    public constructor(private readonly heights: EditedHeights) {}

    public beginStroke(): void {
        this.stroke = [];
    }

    public endStroke(): void {
        this.stroke = null;
    }

    public apply(changes: IChange[]): void {
        const step = this.stroke ?? [];
        for (const change of changes) {
            if (step.push(this.heights.apply(change)) === 1) {
                this.done.push(step);
                this.undone.splice(0).forEach(this.forget);
            }
            this.bytes += change.values.byteLength;
        }
        while (this.bytes > mostBytes && this.done.length > 1) {
            this.forget(this.done.shift()!);
        }
    }

    /** Takes back the last step of `from`, and says whether there was one. */
    public travel(from: IChange[][], to: IChange[][]): boolean {
        this.stroke &&= [];
        const step = from.pop();
        return !!step && to.push(step.reverse().map((change) => this.heights.apply(change))) > 0;
    }

    private readonly forget = (step: IChange[]): void =>
        step.forEach(({ values }) => (this.bytes -= values.byteLength));
}
