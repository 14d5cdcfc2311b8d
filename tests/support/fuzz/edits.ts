// Saved edits for an endless source, as the parts of a file. Most changes are made before packing, past the checksums.
import zlib from "node:zlib";
import { toSections, transpose } from "../../../src/core/edits/saved/blockSections.js";

const wordsOf = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
const keep = (value) => value;
const orChanged = (change, parts) => change.pick([parts, parts, [change.bytes(Buffer.concat(parts))]]);

export function savedEditsOf(change) {
    const blocks = ["offsets", "replaced", "holes", "paint road"].map((layer) => {
        const values = new Float32Array(1024).fill(1, 99, 100);
        return { layer, level: 0, column: 2, row: -1, values };
    });
    const grid = { head: { type: "grid", width: null, height: null, spacing: [1, 1] } };
    const points = [0, 30].map((x) => ({ at: [x, 5], height: 2, grades: [40, -7] }));
    const spline = { unit: [1, 1, 1], width: 4, falloff: 3, maxGrade: 0.1, points };
    const splines = { head: { type: "records", kind: "splines", records: [{ value: spline }] } };
    const added = { scatter: "trees", id: "+0123456789abcdef", at: [3, 4], rotation: [0, 0, 0, 1], scale: 1 };
    const records = [
        { name: "0,-1,7@5,10,4 trees", value: { scatter: "trees", id: "0,-1,7", lattice: [5, 10, 4] } },
        { name: `${added.id} trees`, value: added },
    ];
    const sections = [grid, ...toSections(blocks), splines, { head: { type: "records", kind: "instances", records } }];
    const victim = change.pick(sections);
    const parts = sections.flatMap((section) => {
        const changes = [
            [change.text, keep],
            [keep, change.bytes],
            [keep, keep],
        ];
        const [changeHead, changeData] = section === victim ? change.pick(changes) : changes[2];
        const [head, data] = [Buffer.from(changeHead(JSON.stringify(section.head))), changeData(section.data ?? [])];
        const packed = zlib.gzipSync(Buffer.concat([head, Buffer.from(data)]));
        return [wordsOf(packed.length, head.length, data.length), packed];
    });
    return orChanged(change, [Buffer.from("CLIPEDIT"), wordsOf(4), ...parts, wordsOf(0, sections.length, 0)]);
}

/** Of version 2. */
export function earlySavedEditsOf(change) {
    const numbers = new Float64Array(4 + 3 * 1027);
    numbers.set([Infinity, Infinity, 1, 1]);
    [0, 1, 2].forEach((layer) => numbers.set([layer, 0, 0, 1], 4 + layer * 1027));
    numbers.set(change.numbers([0, 0, 0, 1]), 4);
    const list = Buffer.from('["paint road"]');
    const body = Buffer.concat([transpose(new Uint8Array(numbers.buffer), 8), list]);
    const packed = zlib.gzipSync(change.pick([body, body, change.bytes(body)]));
    return orChanged(change, [Buffer.from("CLIPEDIT"), wordsOf(2, 3, list.length), packed]);
}
