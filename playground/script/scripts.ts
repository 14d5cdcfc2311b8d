/// <reference types="webpack/module" />
import { keptDrafts, splitId } from "./drafts.js";

/** A script as it came, before the reader's changes. */
export interface IScript {
    /** The address's hash, without its sign. */
    id: string;
    code: string;
    /** Whether it came in a link, and so from anyone. */
    isShared: boolean;
}

/** Scripts name the server by its usual address, which changes when that port is taken. */
const usualOrigin = "http://127.0.0.1:8080";
const sharedPrefix = "shared=";
/** A short link can unpack to gigabytes. */
const mostSharedBytes = 2 ** 22;

const localised = (code: string): string => code.replaceAll(usualOrigin, location.origin);

const titleOf = (code: string): string | undefined => /^\/\/ (.+)/.exec(code)?.[1];

const files = import.meta.webpackContext("../examples", { regExp: /^\.\/.+\.js$/ });

/** With the first one first. Each starts with a comment that is its title. */
export const examples: IScript[] = files
    .keys()
    .map((key) => {
        const [id, code] = [key.slice(2, -3), localised(String(files(key)))];
        return { id, code, isShared: false };
    })
    .sort((a, b) => Number(b.id === "terrain") - Number(a.id === "terrain"));

/** The comment on a script's second line, under its title, which says how it is played with. */
export const keysOf = (code: string): string => /^\/\/ .*\r?\n\/\/ (.+)/.exec(code)?.[1] ?? "";

/** The title of each example, of each kept copy or shared script, and of the one that is open, by id. */
export function listScripts(open: { id: string; code: string }): Map<string, string> {
    const titles = new Map(examples.map(({ id, code }) => [id, titleOf(code) ?? id]));
    for (const { id, code } of [...keptDrafts(), open]) {
        const { original, copy } = splitId(id);
        const isShared = id.startsWith(sharedPrefix);
        const title = isShared ? `Shared: ${titleOf(code)?.slice(0, 30) ?? "a script"}` : titles.get(original);
        if (title) {
            titles.set(id, copy ? `${title} (copy ${copy})` : title);
        }
    }
    return titles;
}

/** The script that an address's hash names or holds. */
export async function findScriptAsync(hash: string): Promise<IScript> {
    const id = hash.slice(1) || examples[0].id;
    const { original } = splitId(id);
    if (id.startsWith(sharedPrefix)) {
        const code = await unpackAsync(original.slice(sharedPrefix.length)).catch(() => {
            throw new Error("The script in this link is cut short, damaged or too large. Ask for the link again.");
        });
        return { id, code: localised(code), isShared: true };
    }
    const example = examples.find((each) => each.id === original);
    if (!example) {
        throw new Error(`There is no example named "${id}". Choose one from the list.`);
    }
    return { ...example, id };
}

/** A link that holds a script in its hash, which browsers do not send to a server. */
export async function linkToAsync(code: string): Promise<string> {
    const text = new Blob([code.replaceAll(location.origin, usualOrigin)]).stream();
    const bytes = new Uint8Array(await new Response(text.pipeThrough(new CompressionStream("deflate"))).arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    const packed = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    const { origin, pathname } = location;
    // The other parameters belong to other pages, and a heightmap's URL can hold a key.
    const engine = new URLSearchParams(location.search).get("engine");
    return `${origin}${pathname}${engine ? `?${new URLSearchParams({ engine })}` : ""}#${sharedPrefix}${packed}`;
}

async function unpackAsync(packed: string): Promise<string> {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
    let size = 0;
    const limit = new TransformStream<Uint8Array, Uint8Array>({
        transform: (chunk, stream) =>
            (size += chunk.length) > mostSharedBytes ? stream.error() : stream.enqueue(chunk),
    });
    return new Response(
        new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
}
