import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { CreateNoiseHeights, OpenHeightsAsync, type IClipmapSource, type IFileSource } from "babylon-clipmaps";

/** The default material's colours go by the source's own heights. Its settings suit metres on the Earth. */
export function suitHeights(material: NodeMaterial, snowLine: number, paletteTop: number): void {
    const settings: Record<string, number> = { "snow line": snowLine, "palette top": paletteTop };
    for (const block of material.getInputBlocks().filter(({ name }) => name in settings)) {
        block.value = settings[block.name];
    }
}

/** Grey rock, and snow lower down. */
export const suitNoise = (material: NodeMaterial): void => suitHeights(material, 1300, 7000);

/** What the pages can say of a file that it does not say itself. Each is a number, text, or one of a list. */
export const fileOptions = {
    width: Number,
    height: Number,
    sampleType: ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"],
    bigEndian: [true, false],
    encoding: ["terrarium", "terrain-rgb", "gsi", "luminance"],
    channel: String,
    spacing: Number,
    minHeight: Number,
    maxHeight: Number,
    sideFiles: [true, false],
};

/** Options as they were typed. */
export type FileOptions = Partial<Record<keyof typeof fileOptions, string>>;

/** The options among an address's parameters or a form's fields. */
export function fileOptionsIn(values: URLSearchParams | FormData): FileOptions {
    const entries = Object.keys(fileOptions).map((name) => [name, String(values.get(name) ?? "").trim()]);
    return Object.fromEntries(entries.filter(([, text]) => text));
}

/** Text that is neither a number nor a boolean is passed on, for the library to take or to name in its message. */
function parse(text: string): unknown {
    return ["true", "false"].includes(text) ? text === "true" : Number.isNaN(Number(text)) ? text : Number(text);
}

/** Opens a file with its side files, a URL, or with neither, noise. */
export async function openHeightsAsync(
    input: string | File[] | null,
    options = fileOptionsIn(new URLSearchParams(location.search)),
    signal?: AbortSignal,
): Promise<IClipmapSource> {
    if (!input) {
        return CreateNoiseHeights({ seed: 1 });
    }
    const parsed = Object.entries(options).map(([name, text]) => [name, parse(text)]);
    return OpenHeightsAsync(input, { ...Object.fromEntries(parsed), signal });
}

export function nameOfInput(input: string | File[]): string {
    if (typeof input !== "string") {
        return input.map(({ name }) => name).join(", ");
    }
    const path = input.replace(/[?#].*/, "").replace(/\/\{.*|\/+$/, "");
    const name = path.replace(/.*\//, "");
    try {
        return decodeURIComponent(name);
    } catch {
        return name;
    }
}

/** Whether a map is georeferenced from pole to pole, and twice as wide as that. */
export function isWholeBody({ georeference, width, height, spacing }: IClipmapSource & Partial<IFileSource>): boolean {
    if (!georeference || Math.abs(width / height - 2) > 0.02) {
        return false;
    }
    try {
        const [south, north] = [-0.25, 0.25].map(
            (share) => georeference.worldToLonLat(0, share * height * spacing.z)[1],
        );
        return Math.abs(north - south - 90) < 1;
    } catch {
        // Its projection is unknown.
        return false;
    }
}
