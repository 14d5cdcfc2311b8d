import { check } from "../../checks.js";
import { startTimer } from "../../timer.js";

/** Reads a stream of bytes to its end. All later calls wait for a load, so one that stalls is given up. */
export async function readStreamAsync(stream: ReadableStream<unknown>, timeout: number): Promise<Blob> {
    const reader = stream.getReader();
    const parts: Blob[] = [];
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stalled = `None of the stream arrived for ${timeout} ms. Check the connection, or raise edits.timeout.`;
    const readAsync = (): Promise<ReadableStreamReadResult<unknown>> =>
        new Promise((resolve, reject) => {
            clearTimeout(timer);
            timer = startTimer(() => reject(new Error(stalled)), timeout);
            reader.read().then(resolve, reject);
        });
    try {
        for (let chunk = await readAsync(); !chunk.done; chunk = await readAsync()) {
            check(isBytes(chunk.value), "Each chunk of the stream", "a Uint8Array", chunk.value);
            parts.push(new Blob([chunk.value]));
        }
        return new Blob(parts);
    } finally {
        clearTimeout(timer);
        reader.cancel().catch(() => {});
    }
}

export const isBytes = (data: unknown): data is BufferSource =>
    ArrayBuffer.isView(data) || Number.isInteger((data as ArrayBuffer)?.byteLength);
