import type { ContactPoint, HavokPhysicsWithBindings, HP_BodyId, HP_CollectorId, HP_WorldId } from "@babylonjs/havok";
import { noBody, reachOf, type IRegion, type Plugin } from "./internals.js";

/** Its last element is the body to ignore. */
type Query = unknown[];
/** A distance or a fraction, and contacts, of which the last is on the body that was hit. */
type Hit = [number, ...ContactPoint[]];

/** Havok's queries: the function that asks, the one that reads a hit, and where the query has positions. */
const kinds = [
    ["HP_World_CastRayWithCollector", "HP_QueryCollector_GetCastRayResult", [0, 1]],
    ["HP_World_PointProximityWithCollector", "HP_QueryCollector_GetPointProximityResult", [0]],
    ["HP_World_ShapeProximityWithCollector", "HP_QueryCollector_GetShapeProximityResult", [1]],
    ["HP_World_ShapeCastWithCollector", "HP_QueryCollector_GetShapeCastResult", [2, 3]],
] as const;

/** Hits on one shape that are this near each other are on the same ground, in two regions. */
const samePlace = 0.05;

const contactOf = (hit: Hit): ContactPoint => hit[hit.length - 1] as ContactPoint;

function isSame(first: Hit, second: Hit): boolean {
    const [a, b] = [contactOf(first), contactOf(second)];
    return a[1][0] === b[1][0] && a[3].every((value, axis) => Math.abs(value - b[3][axis]) < samePlace);
}

/**
 * Babylon's rays, shape queries and character controllers ask one region, as a rule the one around the world's origin.
 * This makes them ask every region that they come near.
 */
export function askAllRegions(plugin: Plugin, api: HavokPhysicsWithBindings): void {
    const { _worldRegions: regions, _hknp: hooks } = plugin;
    const reach = reachOf(plugin);
    const answers = new WeakMap<HP_CollectorId, Hit[]>();
    /** The region that the last query was put to, from whose origin its positions and its hits count. */
    let asked = regions[0];

    function askRegion(region: IRegion, collector: HP_CollectorId, query: Query, kind: (typeof kinds)[number]): Hit[] {
        const [ask, read, places] = kind;
        const shift = asked.floatingOrigin.subtract(region.floatingOrigin).asArray();
        const points = places.map((at) => (query[at] as number[]).map((value, axis) => value + shift[axis]));
        const misses = (axis: number): boolean =>
            points.every((point) => point[axis] > reach) || points.every((point) => point[axis] < -reach);
        if (region !== asked && [0, 1, 2].some(misses)) {
            return [];
        }
        const local = [...query];
        places.forEach((at, index) => (local[at] = points[index]));
        const ignored = plugin._bodies.get((query.at(-1) as HP_BodyId)[0]);
        if (ignored && plugin._getPluginReference(ignored.body, ignored.index).worldRegion !== region) {
            // Havok would ignore whichever body has the same place in this world's list.
            local[local.length - 1] = noBody;
        }
        api[ask](region.world, collector, local as never);
        return Array.from({ length: api.HP_QueryCollector_GetNumHits(collector)[1] }, (_, index) => {
            const hit = api[read](collector, index)[1];
            shift.forEach((value, axis) => (contactOf(hit)[3][axis] -= value));
            return hit;
        });
    }

    for (const kind of kinds) {
        const [ask, read] = kind;
        Object.assign(hooks, {
            [ask](world: HP_WorldId, collector: HP_CollectorId, query: Query) {
                const region = regions.find((each) => each.world[0] === world[0]);
                asked = region ?? regions[0];
                answers.delete(collector);
                if (!region || regions.length === 1) {
                    return api[ask](world, collector, query as never);
                }
                const hits: Hit[] = [];
                for (const each of regions) {
                    const found = askRegion(each, collector, query, kind);
                    hits.push(...found.filter((hit) => !hits.some((other) => isSame(hit, other))));
                }
                hits.sort((a, b) => a[0] - b[0]);
                answers.set(collector, collector === plugin._queryCollector ? hits.slice(0, 1) : hits);
                return api.Result.RESULT_OK;
            },
            [read](collector: HP_CollectorId, index: number) {
                const hit = answers.get(collector)?.[index];
                return hit ? [api.Result.RESULT_OK, hit] : api[read](collector, index);
            },
        });
    }
    hooks.HP_QueryCollector_GetNumHits = (collector) => {
        const hits = answers.get(collector);
        return hits ? [api.Result.RESULT_OK, hits.length] : api.HP_QueryCollector_GetNumHits(collector);
    };

    const populate = plugin._populateHitData.bind(plugin);
    plugin._populateHitData = (contact, result) => {
        populate(contact, result);
        if (result.body) {
            result.hitPoint.fromArray(contact[3]).addInPlace(asked.floatingOrigin);
        }
    };
}
