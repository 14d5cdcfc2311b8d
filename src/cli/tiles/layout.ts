import type { IBakeOptions } from "../arguments.js";
import { openFileAsync } from "../files.js";
import { mapLayoutAsync } from "./mapLayout.js";
import type { ILayout } from "./mosaic.js";
import { isNamedTile, namedLayoutAsync } from "./namedLayout.js";

/** Lays out tiles by their georeference where that tells them apart, and otherwise by their names. */
export async function layoutAsync(files: string[], options: IBakeOptions): Promise<ILayout> {
    if (files.every(isNamedTile)) {
        const originOfAsync = async (file: string): Promise<string | undefined> =>
            (await openFileAsync(file, options)).georeference?.origin.join();
        const first = await originOfAsync(files[0]);
        if (!first || first === (await originOfAsync(files[1]))) {
            return namedLayoutAsync(files, options);
        }
    }
    return mapLayoutAsync(files, options);
}
