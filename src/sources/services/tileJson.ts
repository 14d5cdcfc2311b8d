import { check } from "../../core/checks.js";
import { orDamagedAsync } from "../errors.js";
import { encodingOfMetadata } from "../formats/samples.js";
import { decodeText } from "../formats/sniff.js";
import type { IBytes } from "../io/bytes.js";
import type { Fetcher } from "../io/fetcher.js";
import { resolveUrl, templateOf } from "../io/urls.js";
import { tileService } from "./tileService.js";
import { layersOfMetadata, type ITileSet } from "./tiles.js";

/** MBTiles, and the TileJSON that is made of it, gives lists as text. */
function numbersOf(value: unknown): number[] {
    return (Array.isArray(value) ? value : `${value}`.split(",")).map(Number);
}

/** The service that a TileJSON file describes. `url` is the file's own, if it has one. */
export async function openTileJsonAsync(
    bytes: IBytes,
    url: string | null,
    fetcher: Fetcher,
    signal?: AbortSignal,
): Promise<ITileSet> {
    const text = decodeText(await bytes.readAllAsync(signal));
    const json = await orDamagedAsync("The TileJSON", Promise.resolve(text).then(JSON.parse));
    const listed: unknown = json?.tiles?.[0];
    check(typeof listed === "string", "The TileJSON's tiles", "a list of URLs", json?.tiles);
    const plain = listed.replace(/\{(ratio|r)\}/, "");
    const template = templateOf(url === null ? plain : resolveBeside(plain, resolveUrl(url, fetcher.isCustom)));
    check(template !== null, "The TileJSON's first URL", "a template with {z}, {x} and {y}", listed);
    // What a server says must not make a program read its own disk.
    const isLocal = (each: string): boolean => /^file:/i.test(resolveUrl(each, fetcher.isCustom));
    check(!isLocal(template) || (url !== null && isLocal(url)), "The TileJSON's first URL", "one of a server", listed);

    const [bounds, center] = [json.bounds, json.center].map(numbersOf);
    const [minZoom, maxZoom] = [json.minzoom, json.maxzoom].map((zoom) => (zoom == null ? undefined : Number(zoom)));
    const hasBounds =
        bounds.length === 4 && bounds.every(Number.isFinite) && bounds[0] !== bounds[2] && bounds[1] < bounds[3];
    return {
        ...tileService(json.scheme === "tms" ? template.replace("{y}", "{-y}") : template, fetcher),
        ...{ minZoom, maxZoom },
        bounds: hasBounds ? bounds : undefined,
        center: center.length >= 2 && center.every(Number.isFinite) ? [center[0], center[1]] : undefined,
        encoding: encodingOfMetadata(json),
        layers: layersOfMetadata(json),
    };
}

/** With its own `fetch`, a program's URLs need not be absolute. */
function resolveBeside(template: string, url: string): string {
    const nowhere = "http://relative.invalid/";
    const resolved = new URL(template, new URL(url, globalThis.location?.href ?? nowhere)).href;
    return resolved.replace(nowhere, /^\//.test(url) || /^\//.test(template) ? "/" : "");
}
