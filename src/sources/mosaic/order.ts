import type { Source } from "../../core/source.js";
import { isSameSystem } from "../geo/alignMaps.js";
import { mapMesh } from "../geo/edges.js";
import { near, periodOf, type MapSource } from "../geo/warpedSource.js";
import { onMap } from "../geo/onMap.js";
import { between } from "./finerLayer.js";
import { partsOf } from "./parts.js";

/** Refuses sources of which a coarser one hides all of an earlier one. */
export function checkOrder(sources: readonly Source[]): void {
    const maps = sources.flatMap((source, at) =>
        partsOf(source).flatMap((part) => (part.body ? [] : [{ at, map: onMap("A source", part) }])),
    );
    maps.forEach((under, index) => {
        const over = maps.find(({ at, map }) => at > under.at && hides(map, under.map, index === 0));
        if (over) {
            throw new Error(
                `Source ${over.at} of the mosaic is coarser than source ${under.at} and covers all of it. ` +
                    `The last lies on top, so give them in the order [base, ...finer].`,
            );
        }
    });
}

function hides(over: MapSource, under: MapSource, isBase: boolean): boolean {
    // Imagery may be clear, as clouds are. Only a base that is smaller than what lies on it is surely a slip.
    const mayBeMeant = over.kind === "imagery" && (!isBase || covers(under, over));
    return !mayBeMeant && isCoarser(over, under) && covers(over, under);
}

/** Along both axes, in the middle of `under`. */
function isCoarser(over: MapSource, under: MapSource): boolean {
    const toOver = between(under, over, isSameSystem(under, over));
    const [u, v] = [(under.width - 1) / 2, (under.height - 1) / 2];
    const [x, y] = toOver(u, v);
    return [toOver(u + 1, v), toOver(u, v + 1)].every(
        (next) => Math.hypot(near(next[0], x, periodOf(over)) - x, next[1] - y) < 0.99,
    );
}

function covers(over: MapSource, under: MapSource): boolean {
    const [x, y] = [(over.width - 1) / 2, (over.height - 1) / 2];
    const toOver = between(under, over, isSameSystem(under, over));
    return mapMesh([0, 0, under.width - 1, under.height - 1], 9, toOver).every(
        ([u, v]) => Math.abs(near(u, x, periodOf(over)) - x) < x + 0.501 && Math.abs(v - y) < y + 0.501,
    );
}
