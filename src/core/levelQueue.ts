export interface IQueuedLevel {
    readonly isComplete: boolean;
    /** Writes about `limit` cells, and returns how many it did: 0 if it has to wait. */
    fill(limit: number): number;
}

/** Gives levels their turns in a frame: the coarsest first, as it stands in for the finer ones. */
export class LevelQueue {
    private cursor = -1;
    private finest = 0;

    /** @param levels finest first */
    public constructor(private readonly levels: readonly IQueuedLevel[]) {}

    /** The level that `fill` would work on, or −1 when this frame has nothing left to try. */
    public get nextLevel(): number {
        while (this.cursor >= this.finest && this.levels[this.cursor].isComplete) {
            this.cursor--;
        }
        return this.cursor >= this.finest ? this.cursor : -1;
    }

    /** Starts a frame, in which levels below `finest` get no turn. */
    public restart(finest = 0): void {
        this.cursor = this.levels.length - 1;
        this.finest = finest;
    }

    /** Writes about `limit` cells of `nextLevel`, and returns how many. A level that has to wait is passed over. */
    public fill(limit: number): number {
        const cells = this.levels[this.nextLevel].fill(limit);
        if (cells === 0) {
            this.cursor--;
        }
        return cells;
    }
}
