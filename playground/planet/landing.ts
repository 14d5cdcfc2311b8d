import type { ClipmapPlanet, TerrainLayers } from "babylon-clipmaps";
import type { View } from "./flight.js";

type Place = [longitude: number, latitude: number];

const degrees = 180 / Math.PI;
const goldenAngle = 2.39996;
/** Further north or south, the sun is too low. */
const highestLatitude = 55;
/** Each fetches its finest heights. */
const mostTries = 16;

/** Places in a spiral of a radius in degrees, from the middle out. */
function placesAround([longitude, latitude]: Place, radius: number, count: number): Place[] {
    return Array.from({ length: count }, (_, index): Place => {
        const [distance, angle] = [radius * Math.sqrt(index / count), index * goldenAngle];
        return [longitude + distance * Math.sin(angle), latitude + distance * Math.cos(angle)];
    }).filter((place) => Math.abs(place[1]) < highestLatitude);
}

/** The highest ground around a place, by the heights at hand: how high it is, and its bearing. */
function findSummit(planet: ClipmapPlanet, place: Place): { height: number; yaw: number } {
    const reach = (20_000 / planet.radius.equatorial) * degrees;
    const summits = Array.from({ length: 12 }, (_, index) => {
        const yaw = (index * Math.PI) / 6;
        const height = planet.getHeightAtLonLat(place[0] + reach * Math.sin(yaw), place[1] + reach * Math.cos(yaw));
        return { height: height ?? -Infinity, yaw };
    });
    return summits.reduce((best, each) => (each.height > best.height ? each : best));
}

/** A view from just over the ground near `start`: in a forest under mountains if there are layers, and else on land. */
export async function findLandingAsync(
    planet: ClipmapPlanet,
    layers: TerrainLayers | null,
    start: Place,
): Promise<View> {
    const sea = planet.seaLevel ?? -Infinity;
    const places = placesAround(start, 90, 3000).filter((place) => {
        const isLand = (planet.getHeightAtLonLat(...place) ?? sea) > sea;
        return isLand && (!layers || layers.getLayerAtPosition(planet.lonLatToWorld(...place)) === "forest");
    });
    const nearest = places.slice(0, layers ? 100 : 1).map((place) => ({ place, ...findSummit(planet, place) }));
    for (const { place } of nearest.sort((a, b) => b.height - a.height).slice(0, mostTries)) {
        const height = (await planet.getHeightAtLonLatAsync(...place))!;
        const ground = planet.lonLatToWorld(...place, height);
        if (!layers || (await layers.getLayerAtPositionAsync(ground)) === "forest") {
            // A bare planet has nothing to see from nearer than some of its samples.
            const radius = layers ? 160 : planet.radius.equatorial / 20;
            const center = planet.lonLatToWorld(...place, height + 30);
            return { center, yaw: findSummit(planet, place).yaw, pitch: layers ? 1.5 : 1.2, radius };
        }
    }
    throw new Error(`No ${layers ? "forest" : "land"} was found on this side of the planet. Turn it, and try again.`);
}
