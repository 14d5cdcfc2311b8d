const clearCode = 256;
const endCode = 257;
const mostCodes = 4096;

/** Where each code's string was last written, and its length. */
const starts = new Int32Array(mostCodes);
const lengths = new Int32Array(mostCodes);

/** Unpacks up to `size` bytes of TIFF's LZW. geotiff.js builds each string in an array, which is far slower. */
export function decodeLzw(packed: Uint8Array, size: number): ArrayBuffer {
    const plain = new Uint8Array(size);
    let from = 0;
    let to = 0;
    let bits = 0;
    let bitCount = 0;
    let codeBits = 9;
    let nextCode = endCode;
    while (to < size) {
        for (; bitCount < codeBits && from < packed.length; bitCount += 8) {
            bits = (bits << 8) | packed[from++];
        }
        bitCount -= codeBits;
        const code = (bits >> bitCount) & ((1 << codeBits) - 1);
        if (bitCount < 0 || code === endCode || code > nextCode) {
            return plain.buffer.slice(0, to);
        }
        if (code === clearCode) {
            codeBits = 9;
            nextCode = endCode;
            continue;
        }
        const start = to;
        if (code < clearCode) {
            plain[to++] = code;
        } else {
            const end = Math.min(size, to + lengths[code]);
            for (let at = starts[code]; to < end; at++) {
                plain[to++] = plain[at];
            }
        }
        // The next code stands for this string and the byte after it, which is written before it is needed.
        if (nextCode < mostCodes - 1) {
            starts[++nextCode] = start;
            lengths[nextCode] = to - start + 1;
            codeBits += Number(nextCode + 1 === 1 << codeBits && codeBits < 12);
        }
    }
    return plain.buffer;
}
