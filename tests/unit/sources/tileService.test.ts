import { expect, test } from "@jest/globals";
import { StatusError } from "../../../src/sources/errors.js";
import { tileService } from "../../../src/sources/services/tileService.js";

const tile = new Uint8Array([1, 2, 3]);

/** A service that has given one tile, and then refuses each path as often as `refusals` says. */
async function serviceAsync(refusals) {
    const getAsync = async ({ url }) => {
        if (refusals[new URL(url).pathname]-- > 0) {
            throw Object.assign(Object.create(StatusError.prototype), { status: 403 });
        }
        return { bytes: tile };
    };
    const service = tileService("http://127.0.0.1/{z}/{x}/{y}", { getAsync, isCustom: false });
    await service.getAsync(1, 0, 0);
    return service;
}

test("a 403 means no tile where it always comes for that tile, and for one that cannot exist", async () => {
    const service = await serviceAsync({ "/2/1/1": Infinity, "/0/1/1": Infinity });
    expect(await service.getAsync(2, 1, 1)).toBeNull();
});

test("a 403 that only happens to come for both is a fault, and the tile comes at the next try", async () => {
    const service = await serviceAsync({ "/2/1/1": 1, "/0/1/1": 1 });
    await expect(service.getAsync(2, 1, 1)).rejects.toMatchObject({ status: 403 });
    expect(await service.getAsync(2, 1, 1)).toBe(tile);
});
