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
