import { show } from "../../../core/checks.js";
import { clamp } from "../../../core/clamp.js";
import { plainDegreeCodes } from "../../geo/mapSystem.js";
import { featureName } from "../features/featureName.js";
import { FeaturePacker } from "../features/featurePacker.js";
import { layRingInPlace, unwrapInPlace } from "./dateLine.js";

/** What the library refuses to go beyond in one GeoJSON. The manual states these. */
export const geoJsonLimits = { features: 1_000_000, positions: 10_000_000, bytes: 2 ** 28 };

export const useTiles = "Make vector tiles of it, as with `tippecanoe -o out.pmtiles`.";

/** A feature but for its positions: its geometry's type, its properties and its id. */
export type FeatureRecord = [string | null, Record<string, unknown>, (string | number)?];

/** An EPSG code, or a terrain's own x and z. */
export type CoordinateSystem = number | "world";

/** Parsed JSON, of which nothing is known yet. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Json = any;

const types = ["Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon", "GeometryCollection"];
/** A feature that has one of these was not meant to be without a shape. */
const geometryNames = /^(geom(etry|etries)?|coordinates)$/i;
const deepestCollection = 32;
/** Beyond it, a double cannot tell millimetres apart. */
const furthestCoordinate = 1e12;

/** Checks GeoJSON and packs its geometry, a feature at a time. */
export class GeoJsonReader {
    public readonly packer = new FeaturePacker();
    public readonly system: CoordinateSystem;
    public readonly count: number;

    private readonly features: Json[];
    private readonly isLonLat: boolean;
    private readonly isStated: boolean;
    private owner = 0;
    private positions = 0;

    /** @param system overrides the file's own */
    public constructor(root: Json, system?: CoordinateSystem) {
        this.features = featuresOf(root);
        this.count = this.features.length;
        if (this.count > geoJsonLimits.features) {
            const [count, limit] = [this.count, geoJsonLimits.features].map((each) => each.toLocaleString("en"));
            throw new RangeError(`It has ${count} features, and the limit is ${limit}. ${useTiles}`);
        }
        const first = this.features[0];
        this.isStated = system !== undefined;
        this.system = system ?? codeOf(root.crs ?? first?.crs ?? first?.geometry?.crs);
        this.isLonLat = plainDegreeCodes.includes(this.system as number);
    }

    /** Packs a feature. They are read in their order. */
    public read(index: number): FeatureRecord {
        const item = this.features[index];
        const {
            geometry = null,
            properties,
            id,
        }: Json = types.includes(item?.type) ? { geometry: item } : (item ?? {});
        this.owner = index;
        try {
            if (item?.type === undefined ? !geometry : item.type !== "Feature" && geometry !== item) {
                throw new Error(`its type must be "Feature" or a geometry's, but it is ${show(item?.type ?? item)}.`);
            }
            if (properties && typeof properties !== "object") {
                throw new Error(`the properties must be an object, but they are ${show(properties)}.`);
            }
            const misplaced =
                geometry === null && Object.keys(item).find((key) => geometryNames.test(key) && item[key]);
            if (misplaced) {
                throw new Error(`there is no "geometry", but there is ${show(misplaced)}.`);
            }
            this.checkSystem(item);
            this.addGeometry(geometry, 0);
        } catch (error) {
            const message = `In ${featureName({ index, id, properties })}, ${(error as Error).message}`;
            throw new Error(message, { cause: error });
        }
        const record: FeatureRecord = [geometry?.type ?? null, properties || {}];
        return id === undefined || id === null ? record : [record[0], record[1], id];
    }

    private checkSystem({ crs }: Json): void {
        if (crs && !this.isStated && codeOf(crs) !== this.system) {
            throw new Error(`the crs is EPSG:${codeOf(crs)}, but the rest is in EPSG:${this.system}.`);
        }
    }

    private addGeometry(geometry: Json, depth: number): void {
        if (geometry === null) {
            return;
        }
        const type = geometry?.type;
        if (!types.includes(type)) {
            throw new Error(
                `the geometry's type must be one of ${types.join(", ")}, but it is ${show(type ?? geometry)}.`,
            );
        }
        this.checkSystem(geometry);
        if (type === "GeometryCollection") {
            if (depth === deepestCollection) {
                throw new Error(`geometry collections lie more than ${deepestCollection} deep in each other.`);
            }
            listOf(geometry.geometries, "the geometries").forEach((each) => this.addGeometry(each, depth + 1));
            return;
        }
        const coordinates = listOf(geometry.coordinates, "the coordinates");
        for (const piece of type.startsWith("Multi") ? coordinates : [coordinates]) {
            if (listOf(piece, `each part of a ${type}`).length === 0) {
                continue;
            }
            if (type.endsWith("Point")) {
                const [x, y] = this.pathOf([piece], type);
                this.packer.addPoint(this.owner, x, y);
            } else if (type.endsWith("LineString")) {
                this.addLine(this.pathOf(piece, type));
            } else {
                this.addPolygon(piece.map((ring: Json) => this.pathOf(listOf(ring, `each ring of a ${type}`), type)));
            }
        }
    }

    private addLine(path: number[]): void {
        if (this.isLonLat) {
            unwrapInPlace(path, false);
        }
        this.packer.addLine(this.owner, path);
    }

    private addPolygon(rings: number[][]): void {
        rings.forEach((ring, index) => {
            if (ring.length > 0 && ring.length < 6) {
                throw new Error(`a polygon's ring needs at least 3 positions, but one has ${ring.length / 2}.`);
            }
            if (ring.length > 0) {
                if (ring[0] !== ring.at(-2) || ring[1] !== ring.at(-1)) {
                    ring.push(ring[0], ring[1]);
                }
                this.packer.addRing(this.owner, ring, index > 0, this.isLonLat ? layRingInPlace(ring) : undefined);
            }
        });
    }

    private pathOf(positions: Json[], type: string): number[] {
        if ((this.positions += positions.length) > geoJsonLimits.positions) {
            const limit = geoJsonLimits.positions.toLocaleString("en");
            throw new Error(`the file passes the limit of ${limit} positions. ${useTiles}`);
        }
        const path: number[] = [];
        for (const position of positions) {
            const x = position?.[0];
            const y = position?.[1];
            if (typeof x !== "number" || typeof y !== "number" || !(Math.abs(x) + Math.abs(y) < furthestCoordinate)) {
                const isMisnested = typeof position === "number" || Array.isArray(x);
                const hint = isMisnested ? ` Check that its brackets are those of a ${type}.` : "";
                throw new Error(`a position must be two or three numbers, but one is ${show(position)}.${hint}`);
            }
            if (this.system === "world" && position.length > 2) {
                throw new Error(`${show(position)} could be [x, y, z] or [x, z, height]. In the world, write [x, z].`);
            }
            if (this.isLonLat && (Math.abs(x) > 540 || Math.abs(y) > 90.001)) {
                const cure =
                    Math.abs(x) <= 90 && Math.abs(y) <= 180
                        ? "The longitude comes first."
                        : `Say what it is with the option coordinates: "world", or a system such as "EPSG:32612".`;
                throw new Error(`${show([x, y])} is not a longitude and a latitude. ${cure}`);
            }
            path.push(x, this.isLonLat ? clamp(y, -90, 90) : y);
        }
        return path;
    }
}

function listOf(value: Json, what: string): Json[] {
    if (!Array.isArray(value)) {
        throw new Error(`${what} must be an array, not ${show(value)}.`);
    }
    return value;
}

function featuresOf(root: Json): Json[] {
    if (root?.type === undefined && root?.features?.[0]?.attributes && !root.features[0].geometry?.type) {
        throw new Error(
            "It is Esri JSON. Ask its service for f=geojson, or convert it with `ogr2ogr out.geojson FILE`.",
        );
    }
    if (root?.type === "FeatureCollection" || (root?.type === undefined && root?.features)) {
        return listOf(root.features, "Its features");
    }
    if (Array.isArray(root) || root?.type === "Feature" || types.includes(root?.type)) {
        return Array.isArray(root) ? root : [root];
    }
    throw new Error(
        root?.type === "Topology"
            ? "It is TopoJSON. Convert it to GeoJSON, as with topojson-client's feature()."
            : `It is not GeoJSON: its type must be "FeatureCollection", "Feature" or a geometry's, but it is ${show(root?.type)}.`,
    );
}

/** The EPSG code in a `crs` member, which GeoJSON had until 2016. Whatever the system, x comes first. */
function codeOf(crs: Json): number {
    const { name = crs, href, code } = crs?.properties ?? {};
    const text = code ? `EPSG:${code}` : (href ?? name);
    if (!crs || /CRS:*8[34]h?$/i.test(text)) {
        return 4326;
    }
    // A system of heights may follow, after a comma or a plus.
    const [, found] = /EPSG\b.*?[:/#](\d{4,6})(\/[a-z]\w*)?\/?($|[,+])/i.exec(text) ?? [];
    if (!found) {
        throw new Error(
            `The crs is ${show(text)}, which names no EPSG code. Give one with the option coordinates, as in "EPSG:32612".`,
        );
    }
    return Number(found);
}
