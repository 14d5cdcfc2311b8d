import { Box } from "../box.js";
import { callAll } from "../listen.js";
import { withBoxLoadedAsync } from "../loadBox.js";
import type { ILease, ILeaseListener } from "../source.js";
import type { IRuleInput } from "./inputs.js";

/** One input of some rules. */
export interface INeed {
    readonly input: IRuleInput;
    /** Whether its finest level is cheap enough to be read at any distance. */
    readonly isWhole: boolean;
    /** Whether it has a say in which instances there are, and not only in how they stand. */
    readonly decides: boolean;
    /** How far beyond an area it is read, in samples of level 0. */
    readonly margin: number;
}

/** Stands for the finest level of each input. */
export const finest = -Infinity;

/** The level of an input that is read where `level` is asked for. */
export const levelOf = ({ input, isWhole }: INeed, level: number): number =>
    isWhole ? input.finestLevel : Math.max(level, input.finestLevel);

const samples = new Box();

/** The whole samples around an area, whose edges may lie between them. */
export function samplesAround({ min, max, isEmpty }: Box, margin: number, result = samples): Box {
    for (let axis = 0; axis < 2; axis++) {
        result.min[axis] = Math.floor(min[axis] - margin);
        result.max[axis] = Math.ceil(max[axis] + margin) + 1;
    }
    return isEmpty ? result.clear() : result;
}

/** All the data that a scatter's rules read. */
export class Needs {
    /** The level at and below which every input is read at its finest. */
    public readonly exactLevel: number;

    public constructor(public readonly all: readonly INeed[]) {
        this.exactLevel = Math.min(...all.map(({ input, isWhole }) => (isWhole ? Infinity : input.finestLevel)));
    }

    public lease(level: number, listener?: ILeaseListener): ILease {
        const { all } = this;
        const leases = all.map((need) => need.input.lease(levelOf(need, level), listener));
        return {
            hold(area) {
                for (let index = 0; index < all.length; index++) {
                    leases[index].hold(samplesAround(area, all[index].margin), 0, 0);
                }
            },
            release: () => leases.forEach((lease) => lease.release()),
        };
    }

    public has(level: number, area: Box, onlyDeciding = false): boolean {
        for (let index = 0; index < this.all.length; index++) {
            const need = this.all[index];
            const isNeeded = need.decides || !onlyDeciding;
            if (isNeeded && !need.input.has(levelOf(need, level), samplesAround(area, need.margin))) {
                return false;
            }
        }
        return true;
    }

    public onChange(listener: (area: Box) => void): () => void {
        return callAll(
            this.all.map(({ input, margin }) =>
                input.onChange((area) => listener(samplesAround(area, margin, new Box()))),
            ),
        );
    }

    /** Calls `use` while the finest of everything is at hand for an area. */
    public withFinestAsync<T>(
        area: Box,
        signal: AbortSignal,
        use: () => T,
        onRetry: (error: Error) => void,
    ): Promise<T> {
        return withBoxLoadedAsync(this, finest, area, signal, use, onRetry);
    }
}
