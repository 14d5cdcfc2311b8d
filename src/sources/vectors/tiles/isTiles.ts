import { decodeText, sniff } from "../../formats/sniff.js";

/** Whether a file is PMTiles or TileJSON. GeoJSON may have a property called "tiles" too. */
export function isTileFile(head: Uint8Array): boolean {
    const [format, text] = [sniff(head), decodeText(head)];
    const isGeoJson = /"(features|coordinates)"\s*:\s*\[|"type"\s*:\s*"Feature/.test(text);
    return format === "PMTiles" || (!isGeoJson && (format === "TileJSON" || /"vector_layers"\s*:\s*\[/.test(text)));
}

/** Whether an object is TileJSON that has been parsed. */
export function isTileJson(input: unknown): boolean {
    const { tiles, features, geometry } = input as Record<string, unknown>;
    return Array.isArray(tiles) && features === undefined && geometry === undefined;
}
