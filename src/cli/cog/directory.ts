/** TIFF's code for the kind of values that each array holds. */
const fieldTypes = new Map<unknown, number>([
    [Buffer, 2],
    [Uint16Array, 3],
    [Uint32Array, 4],
    [Float64Array, 12],
    [BigUint64Array, 16],
]);

export type TagValue = string | Uint16Array | Uint32Array | Float64Array | BigUint64Array;

/** An image's tags, by number. */
export type Tags = Record<number, TagValue | undefined>;

export const tileOffsetsTag = 324;
export const tileSizesTag = 325;

/** Tells GDAL that the file is a COG, and that each tile has its size before it and its last bytes again after it. */
const layoutNote =
    "LAYOUT=IFDS_BEFORE_DATA\nBLOCK_ORDER=ROW_MAJOR\nBLOCK_LEADER=SIZE_AS_UINT4\n" +
    "BLOCK_TRAILER=LAST_4_BYTES_REPEATED\nKNOWN_INCOMPATIBLE_EDITION=NO\n ";
const ghostArea = `GDAL_STRUCTURAL_METADATA_SIZE=${String(layoutNote.length).padStart(6, "0")} bytes\n${layoutNote}`;

interface IField {
    readonly tag: number;
    readonly type: number;
    readonly count: number;
    readonly bytes: Uint8Array;
    /** Where the values are, if they do not fit in the directory. */
    offset?: number;
}

function fieldsOf(tags: Tags): IField[] {
    // Integer keys come in rising order, which is the order that TIFF asks for.
    return Object.entries(tags).flatMap(([tag, value]) => {
        const array = typeof value === "string" ? Buffer.from(`${value}\0`) : value;
        if (!array) {
            return [];
        }
        const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
        return { tag: Number(tag), type: fieldTypes.get(array.constructor)!, count: array.length, bytes };
    });
}

/** All of a COG that comes before its tiles. The tile tables go last, so that one small request finds every image. */
export function encodeHeader(images: Tags[], isBig: boolean): Buffer {
    const word = isBig ? 8 : 4;
    const countBytes = isBig ? 8 : 2;
    const entryBytes = 4 + 2 * word;
    let size = 2 * word + ghostArea.length;
    const reserve = (length: number): number => (size += (size % 2) + length) - length;
    const isTable = ({ tag }: IField): boolean => tag === tileOffsetsTag || tag === tileSizesTag;
    const reserveValues = (fields: IField[]): void =>
        fields.forEach((field) => (field.offset = field.bytes.length > word ? reserve(field.bytes.length) : undefined));

    const directories = images.map(fieldsOf).map((fields) => {
        const start = reserve(countBytes + fields.length * entryBytes + word);
        reserveValues(fields.filter((field) => !isTable(field)));
        return { start, fields };
    });
    // Coarse levels are read first.
    directories.toReversed().forEach(({ fields }) => reserveValues(fields.filter(isTable)));

    const header = Buffer.alloc(size);
    const writeWord = (value: number, at: number): number => header.writeUIntLE(value, at, Math.min(word, 6));
    header.write(isBig ? "II+\0\x08" : "II*");
    header.write(ghostArea, 2 * word);
    let link = word;
    for (const { start, fields } of directories) {
        writeWord(start, link);
        header.writeUInt16LE(fields.length, start);
        link = start + countBytes;
        for (const { tag, type, count, bytes, offset } of fields) {
            header.writeUInt16LE(tag, link);
            header.writeUInt16LE(type, link + 2);
            writeWord(count, link + 4);
            writeWord(offset ?? 0, link + 4 + word);
            header.set(bytes, offset ?? link + 4 + word);
            link += entryBytes;
        }
    }
    return header;
}
