/** An edit that is an object and not a layer of samples, such as a spline. As a change, one with no value removes it. */
export interface IRecord {
    /** `readRecords.ts` has a reader for each. */
    readonly kind: "splines" | "instances";
    /** A name, which is saved, or a number, of which only the order is. */
    readonly id: string | number;
    /** Plain JSON, which never changes. */
    readonly value?: object;
}

export const isRecord = (edit: object): edit is IRecord => "kind" in edit;

export const keyOfRecord = ({ kind, id }: Omit<IRecord, "value">): string => `${kind} ${id}`;
