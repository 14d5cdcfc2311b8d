// The container of versions 3 and 4, which docs/editing.md describes. It knows nothing of what its sections hold.

/** One part of a file. A feature saves its own under a `type` of its own, each small enough to be held in memory. */
export interface ISection {
    readonly head: { readonly type: string; readonly [member: string]: unknown };
    readonly data?: Uint8Array<ArrayBuffer>;
}

/** Packs a section only when it is asked for the next bytes. */
export async function* writeSections(sections: Iterable<ISection>): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    let count = 0;
    for (const { head, data = new Uint8Array() } of sections) {
        const text = new TextEncoder().encode(JSON.stringify(head));
        const packing = new Blob([text, data]).stream().pipeThrough(new CompressionStream("gzip"));
        const packed = new Uint8Array(await new Response(packing).arrayBuffer());
        yield new Uint8Array(Uint32Array.of(packed.length, text.length, data.length).buffer);
        yield packed;
        count++;
    }
    yield new Uint8Array(Uint32Array.of(0, count, 0).buffer);
}
