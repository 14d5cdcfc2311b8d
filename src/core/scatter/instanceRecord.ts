// The records of the kind "instances", which docs/editing.md describes.

/** A generated instance that has been removed. */
export interface IRemovedRecord {
    /** The scatter's name. */
    readonly scatter: string;
    /** Its candidate's `column,row,index`. */
    readonly id: string;
    /** The `key` of the lattice that those count in. */
    readonly lattice: readonly number[];
}

export interface IAddedRecord {
    readonly scatter: string;
    readonly id: string;
    /** In samples of level 0. */
    readonly at: readonly number[];
    /** A quaternion, in the level axes there. */
    readonly rotation: readonly number[];
    readonly scale: number;
}

export type InstanceRecord = IRemovedRecord | IAddedRecord;

export const mostScale = 1e6;

export const isAddedId = (id: string): boolean => /^\+[0-9a-f]{16}$/.test(id);

/** Removals from two lattices have two names, so that neither takes the other's place. */
export const nameOfRecord = ({
    scatter,
    id,
    lattice,
}: { scatter: string; id: string } & Partial<IRemovedRecord>): string =>
    `${id}${lattice ? `@${lattice.join()}` : ""} ${scatter}`;
