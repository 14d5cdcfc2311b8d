import { encode } from "fast-png";

const hosts = ["s3.amazonaws.com", "basemap.nationalmap.gov"];

function paintTile({ hostname, pathname }) {
    const isHeights = hostname === hosts[0];
    const [zoom, ...place] = pathname
        .split("/")
        .slice(-3)
        .map((part) => parseInt(part));
    const [column, row] = isHeights ? place : place.toReversed();
    const data = new Uint8Array(3 * 256 ** 2);
    for (let at = 0; at < 256 ** 2; at++) {
        const x = (column + (at % 256) / 256) * 2 ** (15 - zoom);
        const y = (row + (at >> 8) / 256) * 2 ** (15 - zoom);
        const height = 1200 + 700 * Math.sin(x / 2) * Math.sin(y / 3);
        data[3 * at] = isHeights ? 128 + (height >> 8) : height / 10;
        data[3 * at + 1] = isHeights ? height : 120 + 40 * ((x ^ y) & 1);
    }
    return Buffer.from(encode({ width: 256, height: 256, channels: 3, data }, { zlib: { level: 0 } }));
}

/** Answers a page's requests to the public tile services of the examples with generated hills, so that none leaves. */
export const mockPublicTiles = (page) =>
    page.route(
        (url) => hosts.includes(url.hostname),
        (route) => {
            const headers = { "Content-Type": "image/png", "Access-Control-Allow-Origin": "*" };
            return route.fulfill({ headers, body: paintTile(new URL(route.request().url())) });
        },
    );
