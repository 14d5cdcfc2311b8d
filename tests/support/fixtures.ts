import { once } from "node:events";
import http from "node:http";
import { encode } from "fast-png";

/** Values of `valueAt(column, row)`, which may be arrays, row by row. */
export function gridOf(ArrayType, width, height, valueAt) {
    const bands = valueAt(0, 0).length ?? 0;
    const values = new ArrayType(width * height * (bands || 1));
    for (let at = 0; at < width * height; at++) {
        const value = valueAt(at % width, (at - (at % width)) / width);
        if (bands) {
            values.set(value, at * bands);
        } else {
            values[at] = value;
        }
    }
    return values;
}

export function pngOf(width, height, valueAt, depth = 8) {
    const data = gridOf(depth === 16 ? Uint16Array : Uint8Array, width, height, valueAt);
    return encode({ width, height, depth, data, channels: data.length / width / height });
}

export const terrarium = (metres) => [(metres + 32768) >> 8, (metres + 32768) & 255, ((metres + 32768) * 256) & 255];

/** A server on loopback, which lists the `requests` that it gets. */
export async function serveAsync(handle) {
    const requests = [];
    const server = http.createServer((request, response) => {
        requests.push({ url: request.url, time: Date.now() });
        handle(request, response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return {
        url: `http://127.0.0.1:${server.address().port}`,
        requests,
        close: () => server.close().closeAllConnections(),
    };
}

/** Answers with the range of `bytes` that the request asks for. */
export function sendRange(request, response, bytes, showsSize = true) {
    const [first, last] = request.headers.range?.match(/\d+/g).map(Number) ?? [0, bytes.length];
    const part = bytes.subarray(first, last + 1);
    const range = showsSize ? { "Content-Range": `bytes ${first}-${first + part.length - 1}/${bytes.length}` } : {};
    response.writeHead(!request.headers.range ? 200 : part.length ? 206 : 416, range).end(part);
}
