/** Outside a browser, a string that is not a URL is a file's path. */
export function resolveUrl(url: string, hasOwnFetch: boolean): string {
    if (hasOwnFetch || /^[a-z][a-z\d+.-]+:/i.test(url) || "location" in globalThis) {
        return url;
    }
    const path = url.replaceAll("\\", "/");
    const absolute = /^([a-z]:)?\//i.test(path) ? path : `${process.cwd().replaceAll("\\", "/")}/${path}`;
    return `file:///${absolute.replace(/^\//, "").replace(/[%?#]/g, encodeURIComponent)}`;
}

/** What messages call a URL: its last part, which leaves out credentials, folders and the query. */
export function fileNameOf(url: string): string {
    const name = /^(data|blob):/i.test(url)
        ? ""
        : url
              .replace(/[?#].*|[;&][^/]*=.*/s, "")
              .split(/[/@]/)
              .at(-1)!;
    return name.replaceAll("%20", " ");
}

/** What WMTS, ArcGIS and Cesium call the parts of a tile's address. */
const synonyms: [RegExp, string][] = [
    [/^(z|zoom|level|tilematrix)$/i, "z"],
    [/^(x|col|tilecol)$/i, "x"],
    [/^(y|row|tilerow)$/i, "y"],
    [/^(-y|reversey)$/i, "-y"],
];

/** The template with `{z}`, `{x}` and `{y}` in place of their other spellings. Null for a URL that is no template. */
export function templateOf(url: string): string | null {
    const template = url.replace(/(?:%7B|\{)(-?[a-z]+)(?:%7D|\})/gi, (part, name) => {
        const [, plain] = synonyms.find(([spellings]) => spellings.test(name)) ?? [];
        return plain ? `{${plain}}` : part;
    });
    const found = [/\{z\}/, /\{x\}/, /\{-?y\}/].filter((part) => part.test(template)).length;
    if (found > 0 && (found < 3 || template.includes("{s}"))) {
        throw new Error("The URL of a tile service needs {z}, {x} and {y} or {-y}, and a host's name in place of {s}.");
    }
    return found ? template : null;
}
