// The saved form, which docs/editing.md describes.
import type { EditedHeights } from "../editedHeights.js";
import type { IBlock, Saved } from "../editLayers.js";
import { isRecord } from "../records.js";
import { toSections } from "./blockSections.js";
import { toRecordSections } from "./recordSections.js";
import { gridOf } from "./savedGrid.js";
import { writeSections, type ISection } from "./sections.js";

export const signature = [..."CLIPEDIT"].map((letter) => letter.charCodeAt(0));
export const version = 4;

/** Packs the blocks as the stream is read, so that little of the file is in memory at a time. */
export function saveEdits(heights: EditedHeights, edits: Promise<Saved[]>): ReadableStream<Uint8Array<ArrayBuffer>> {
    function* sectionsOf(saved: Saved[]): Generator<ISection> {
        const [width, height, ...spacing] = gridOf(heights);
        yield { head: { type: "grid", width, height, spacing, radius: heights.body?.radius } };
        yield* toSections(saved.filter((each): each is IBlock => !isRecord(each)));
        yield* toRecordSections(saved.filter(isRecord));
    }
    let chunks: ReturnType<typeof writeSections>;
    return new ReadableStream({
        async start(controller) {
            chunks = writeSections(sectionsOf(await edits));
            controller.enqueue(Uint8Array.of(...signature, version, 0, 0, 0));
        },
        async pull(controller) {
            const { done, value } = await chunks.next();
            return done ? controller.close() : controller.enqueue(value);
        },
    });
}
