/** One image of an EXR file. */
export interface IExrPart {
    readonly name: string;
    readonly width: number;
    readonly height: number;
    readonly channels: readonly string[];
    /** Those of the channels that hold 16-bit floats. */
    readonly halves: readonly string[];
    /** What keeps it from being decoded, if anything does. */
    readonly fault?: string;
}

const [deepFlag, multipartFlag] = [8, 16];
/** From this one on, compressions are DWAA, DWAB and JPEG 2000. */
const firstUnread = 8;

/** Reads the headers, so that size and channels are known before anything is decoded. Throws where they are damaged. */
export function exrParts(bytes: Uint8Array): IExrPart[] {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const textAt = (start: number, end: number): string => new TextDecoder().decode(bytes.subarray(start, end));
    const endOfWord = (start: number): number => {
        const end = bytes.indexOf(0, start);
        view.getUint8(end);
        return end;
    };
    const parts: IExrPart[] = [];
    let at = 8;
    do {
        const starts = new Map<string, number>();
        while (view.getUint8(at)) {
            const value = endOfWord(endOfWord(at) + 1) + 5;
            starts.set(textAt(at, endOfWord(at)), value);
            at = value + view.getUint32(value - 4, true);
        }
        const stringOf = (name: string): string => {
            const start = starts.get(name);
            return start ? textAt(start, start + view.getUint32(start - 4, true)) : "";
        };
        const [channels, halves]: string[][] = [[], []];
        for (let start = starts.get("channels") ?? -1; view.getUint8(start); start = endOfWord(start) + 17) {
            channels.push(textAt(start, endOfWord(start)));
            halves.push(...(bytes[endOfWord(start) + 1] === 1 ? channels.slice(-1) : []));
        }
        const window = starts.get("dataWindow") ?? -16;
        const [left, top, right, bottom] = [0, 4, 8, 12].map((offset) => view.getInt32(window + offset, true));
        const isDeep = bytes[5] & deepFlag || stringOf("type").startsWith("deep");
        const isUnread = bytes[starts.get("compression")!] >= firstUnread;
        const fault = isDeep ? "deep pixels" : isUnread ? "DWAA, DWAB or JPEG 2000 compression" : undefined;
        parts.push({
            name: stringOf("name"),
            width: right - left + 1,
            height: bottom - top + 1,
            channels,
            halves,
            fault,
        });
    } while (bytes[5] & multipartFlag && view.getUint8(++at));
    return parts;
}
