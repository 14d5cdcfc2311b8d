/** Below this many compressed bytes, starting a stream costs more than it saves. */
const fewestBytes = 2 ** 12;

/** Only in a worker: on the main thread, each step of a stream could wait for a frame. */
export const inflatesNatively = (size: number): boolean =>
    size >= fewestBytes && "importScripts" in globalThis && "DecompressionStream" in globalThis;

/**
 * Inflates a zlib stream with the browser's own code, which also checks its sum. Null unless that gives just `size` bytes,
 * so that a decoder in JavaScript can forgive the fault, or name it.
 */
export async function inflateAsync(stream: Uint8Array, size: number): Promise<Uint8Array<ArrayBuffer> | null> {
    const { readable, writable } = new DecompressionStream("deflate");
    const [reader, writer] = [readable.getReader(), writable.getWriter()];
    const plain = new Uint8Array(size);
    const writeAsync = async (): Promise<void> => {
        // In parts, as each is inflated whole before any of it is read, and can grow a thousandfold.
        for (let at = 0; at < stream.length; at += 2 ** 16) {
            await writer.write(stream.subarray(at, at + 2 ** 16) as Uint8Array<ArrayBuffer>);
        }
        await writer.close();
    };
    writeAsync().catch(() => {});
    try {
        let at = 0;
        for (let part; !(part = await reader.read()).done; at += part.value.length) {
            plain.set(part.value, at);
        }
        return at === size ? plain : null;
    } catch {
        reader.cancel().catch(() => {});
        return null;
    }
}
