import { check } from "../../core/checks.js";
import { StatusError } from "../errors.js";
import { limits } from "../formats/limits.js";
import { sniff } from "../formats/sniff.js";
import type { Fetcher } from "../io/fetcher.js";
import { resolveUrl } from "../io/urls.js";
import type { ITileSet } from "./tiles.js";

/** Before any tile has come, this many refusals mean that the address or the key is wrong. */
const mostRefusals = 9;

/** A tile, null where there is plainly none, or a refusal that may mean the same. */
type Answer = Uint8Array<ArrayBuffer> | null | Error;

type Place = [z: number, x: number, y: number];

const impossibleTile: Place = [0, 1, 1];

const statusOf = (refusal: Error): number => (refusal instanceof StatusError ? refusal.status : 200);

/** The tiles behind a template. */
export function tileService(template: string, fetcher: Fetcher): ITileSet {
    const [, unfilled] = /\{(TileMatrixSet|Style|Layer|Time)\}/i.exec(template) ?? [];
    if (unfilled && !fetcher.isCustom) {
        throw new Error(
            `The URL of a tile service needs a value in place of {${unfilled}}. Its tiles must be Web Mercator.`,
        );
    }
    const checkSize = (size: number): void => check(size <= limits.tileBytes, "A tile", "at most 32 MiB", size);
    const askAsync = async (
        z: number,
        x: number,
        y: number,
        signal?: AbortSignal,
        isFresh = false,
    ): Promise<Answer> => {
        const values: Record<string, number> = { z, x, y, "-y": Math.abs(2 ** z - 1 - y) };
        const url = resolveUrl(
            template.replace(/\{(z|x|-?y)\}/g, (_, name) => String(values[name])),
            fetcher.isCustom,
        );
        try {
            const { bytes = null } = (await fetcher.getAsync({ url, checkSize, isFresh }, signal)) ?? {};
            const isPage = bytes && sniff(bytes) === "markup";
            return isPage
                ? new Error(`Tile ${z}/${x}/${y} is HTML, XML or JSON, not an image or a vector tile.`)
                : bytes;
        } catch (error) {
            return error instanceof StatusError && error.status !== 401 ? error : Promise.reject(error);
        }
    };
    const refusals: Error[] = [];
    const noTileStatuses = new Set([400, 410, 422]);
    let known: Place | undefined;
    let proof: Promise<boolean> | undefined;

    /** S3 says 403 of a tile that it lacks, WMTS says 400, and a web app's server sends its page. So does a spent key. */
    const meansNoTileAsync = async (refusal: Error, place: Place, signal?: AbortSignal): Promise<boolean> => {
        const status = statusOf(refusal);
        const isRefusedAsync = async (asked: Place): Promise<boolean> => {
            const answer = await askAsync(...asked, signal, true).catch(() => null);
            return answer instanceof Error && statusOf(answer) === status;
        };
        if (!noTileStatuses.has(status) && !(await isRefusedAsync(impossibleTile))) {
            return false;
        }
        // All is well if a tile that was there still is.
        proof ??= askAsync(...known!, undefined, true)
            .then((answer) => answer instanceof Uint8Array)
            .finally(() => (proof = undefined));
        if (!(await proof)) {
            return false;
        }
        // A service that refuses now and then may have come this far by chance, and what is learned here stays.
        const isSteady =
            noTileStatuses.has(status) || ((await isRefusedAsync(place)) && (await isRefusedAsync(impossibleTile)));
        return isSteady && Boolean(noTileStatuses.add(status));
    };
    return {
        whyNone: () => refusals[0],
        async getAsync(z, x, y, signal) {
            const answer = await askAsync(z, x, y, signal);
            if (!(answer instanceof Error)) {
                known ??= answer?.length ? [z, x, y] : undefined;
                return answer;
            }
            const isMissing = known
                ? await meansNoTileAsync(answer, [z, x, y], signal)
                : refusals.push(answer) < mostRefusals;
            return isMissing ? null : Promise.reject(answer);
        },
    };
}
