import { rankOf } from "../core/urgency.js";

/** A task that waits for a slot. */
export interface ITurn {
    readonly limiter: Limiter;
    readonly signal?: AbortSignal;
    readonly place?: string;
    start(): void;
}

/** Runs at most a given number of tasks at once. A slot that frees goes to the task that is the most urgent by then. */
export class Limiter {
    private running = 0;

    /**
     * @param waiting Limiters that share this let each other's tasks of a higher priority go first, at the same `place`.
     * Each can still run one task, so that another's which hang do not stop it.
     */
    public constructor(
        private readonly slots: number,
        private readonly waiting = new Set<ITurn>(),
    ) {}

    public async runAsync<T>(task: () => Promise<T>, signal?: AbortSignal, place?: string): Promise<T> {
        await new Promise<void>((start) => {
            this.waiting.add({ limiter: this, signal, place, start });
            if (this.running < this.slots) {
                this.startNext();
            }
        });
        try {
            signal?.throwIfAborted();
            return await task();
        } finally {
            this.running--;
            this.startNext();
        }
    }

    private startNext(): void {
        // Those that were aborted only have to leave.
        const turns = [...this.waiting].map((turn) => ({
            turn,
            rank: turn.signal?.aborted ? -1 : rankOf(turn.signal),
        }));
        const heldUp = new Map<string | undefined, number>();
        for (const { turn, rank } of turns.sort((a, b) => a.rank - b.rank)) {
            const { limiter, place } = turn;
            const givesWay = limiter.running > 0 && Math.floor(rank) > (heldUp.get(place) ?? Infinity);
            if (rank < 0 || (limiter.running < limiter.slots && !givesWay)) {
                this.waiting.delete(turn);
                limiter.running++;
                turn.start();
            } else if (!heldUp.has(place)) {
                heldUp.set(place, Math.floor(rank));
            }
        }
    }
}
