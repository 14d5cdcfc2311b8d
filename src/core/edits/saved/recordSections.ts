// The sections of type "records", which docs/editing.md describes.
import type { IRecord } from "../records.js";
import type { ISection } from "./sections.js";

const recordsPerSection = 256;

const compare = <T>(a: T, b: T): number => +(a > b) - +(a < b);

export function* toRecordSections(records: IRecord[]): Generator<ISection> {
    const sorted = records.toSorted((a, b) => compare(a.kind, b.kind) || compare(a.id, b.id));
    for (let start = 0; start < sorted.length;) {
        const { kind } = sorted[start];
        const some = sorted.slice(start, start + recordsPerSection).filter((record) => record.kind === kind);
        const list = some.map(({ id, value }) => ({ name: typeof id === "string" ? id : undefined, value }));
        yield { head: { type: "records", kind, records: list } };
        start += some.length;
    }
}
