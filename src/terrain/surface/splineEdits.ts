import { checkKeys } from "../../core/checkKeys.js";
import { check, checkOptions, isObject } from "../../core/checks.js";
import type { IArea } from "../../core/edits/callQueue.js";
import type { OrderedEdits } from "../../core/edits/orderedEdits.js";
import { keyOfRecord, type IRecord } from "../../core/edits/records.js";
import { checkPointCount, checkSpline, isFitted, keyOfPoint, stretchesOf } from "../../core/splines/splineRecord.js";
import type { IControlPoint, IReadPoint, ISplineRecord, ISplineStyle } from "../../core/splines/splineRecord.js";
import { checkLayer, toHeight } from "./stamps.js";
import type { Surface } from "./surface.js";
import { TerrainSpline, type ISplineOptions, type ISplineOwner, type ISplinePoint } from "./terrainSpline.js";
import { unspread } from "./unspread.js";

const kind = "splines";
const optionNames = ["points", "width", "falloff", "paint", "maxGrade", "closed", "filled", "depth"] as const;
/** A fit reads the ground this many widths or cells from the curve, counting the filters of the level that it reads. */
const fitReach = 8;

/** What a call makes of a spline, as that is in the call's turn. */
type Recipe = (old?: ISplineRecord) => ISplineRecord | undefined;

/** Takes off the error of the way to samples and back. */
const tidy = (value: number): number => +value.toFixed(9) || 0;

/** Turns the calls on a terrain's splines into edits. */
export class SplineEdits<Point> implements ISplineOwner<Point> {
    private readonly handles = new Map<number, TerrainSpline<Point>>();
    private lastId = 0;

    public constructor(
        private readonly surface: Surface,
        private readonly ordered: OrderedEdits,
    ) {}

    public get all(): TerrainSpline<Point>[] {
        const ids = this.ordered.foreseeRecords().flatMap((record) => (record.kind === kind ? +record.id : []));
        return ids.sort((a, b) => a - b).map((id) => this.handleOf(id));
    }

    public add(options: ISplineOptions<Point>): TerrainSpline<Point> {
        const record = this.recipeFor({ ...checkOptions(options), points: options.points })();
        this.edit(++this.lastId, () => record);
        return this.handleOf(this.lastId);
    }

    public update(id: number, options: Partial<ISplineOptions<Point>>): void {
        const recipe = this.recipeFor(options);
        // An undo that still waits may bring it back.
        if (!this.foresee(id) && !this.ordered.isUnsettled) {
            throw new Error("This spline has been removed. Undo that, or add another.");
        }
        this.edit(id, (old) => old && recipe(old));
    }

    public remove(id: number): void {
        this.edit(id, () => undefined);
    }

    public optionsOf(id: number): TerrainSpline<Point>["options"] {
        const { points, unit, ...style } = this.foresee(id) ?? ({} as ISplineRecord);
        return unit ? { ...style, points: points.map((point) => this.write(point)) } : null;
    }

    private read(point: Point, index: number): IControlPoint {
        const { surface } = this;
        const name = `points[${index}]`;
        check(isObject(point), name, "an object with named coordinates", point);
        const plain = unspread(point);
        const { at, height, heightName } = surface.splinePoints?.read(plain, name) ?? locate(surface, plain, name);
        return height === undefined ? { at } : { at, height: toHeight(surface, heightName, height), isGiven: true };
    }

    private write(point: IControlPoint): Point {
        const { splinePoints, mapping } = this.surface;
        if (splinePoints) {
            return splinePoints.write(point) as Point;
        }
        const { x, y, z } = mapping.toWorld([...point.at, point.height!], { x: 0, y: 0, z: 0 });
        return { x: tidy(x), ...(point.isGiven && { y: tidy(y) }), z: tidy(z) } as Point;
    }

    private handleOf(id: number): TerrainSpline<Point> {
        return this.handles.get(id) ?? this.handles.set(id, new TerrainSpline(this, id)).get(id)!;
    }

    private foresee(id: number): ISplineRecord | undefined {
        return this.ordered.foreseeRecord({ kind, id }) as ISplineRecord | undefined;
    }

    /** Reads the options, as the terrain lies at the time of the call. */
    private recipeFor(options: Partial<ISplineOptions<Point>>): (old?: ISplineRecord) => ISplineRecord {
        const { surface } = this;
        const given = { ...checkKeys("A spline", options, optionNames) };
        const unit = surface.splinePoints ? [1, 1, 1] : [...surface.mapping.scale.map(Math.abs)];
        if ("points" in given) {
            check(Array.isArray(given.points), "points", "an array", given.points);
            checkPointCount(given.points.length, given);
        }
        const newPoints = given.points && Array.from(given.points, (point, index) => this.read(point, index));
        if (given.paint !== undefined) {
            checkLayer(surface, "paint", given.paint);
        }
        return (old) => {
            const { width, falloff = width, paint, maxGrade, closed, filled, depth } = { ...old, ...given };
            const style = { unit, width, falloff, paint, maxGrade, closed, filled, depth } as ISplineStyle;
            const rulesOf = (of?: ISplineStyle): string => `${[of?.unit, of?.maxGrade, !of?.closed, !of?.filled]}`;
            const before = old?.points ?? [];
            // A point that has only been out to the caller and back keeps its bits, and so do its stretches.
            const known = new Map(before.map((point) => [keyOfPoint(this.read(this.write(point), 0)), point]));
            const points =
                !newPoints && rulesOf(old) === rulesOf(style)
                    ? before
                    : (newPoints?.map((point) => known.get(keyOfPoint(point)) ?? point) ?? before).map(
                          ({ at, height, isGiven }) => (isGiven ? { at, height, isGiven } : { at }),
                      );
            checkPointCount(points.length, style);
            return checkSpline({ ...style, points }, surface.source.splines.space);
        };
    }

    private edit(id: number, recipe: Recipe): void {
        const { ordered } = this;
        const { source } = this.surface;
        const before = this.foresee(id);
        const expected = { kind, id, value: recipe(before) } as const;
        const area = this.areaOf([before, expected.value]);
        if (!ordered.isUnsettled && source.queue.isFree(area) && (!expected.value || isFitted(expected.value))) {
            return void ordered.edit(area, () => [expected]);
        }
        void ordered.editInTurn(
            ordered.isUnsettled ? "everywhere" : area,
            expected,
            async (waiting): Promise<IRecord> => {
                const old = source.records.get(keyOfRecord(expected))?.value as ISplineRecord | undefined;
                const value = recipe(old);
                if (!value || isFitted(value)) {
                    return { kind, id, value };
                }
                const { fitAsync } = await import(/* webpackChunkName: "splines" */ "../../core/splines/fit.js");
                return { kind, id, value: await fitAsync(id, value, old, source, waiting) };
            },
        );
    }

    /** All that a call may read or change. */
    private areaOf(records: (ISplineRecord | undefined)[]): IArea {
        const { space } = this.surface.source.splines;
        const boxes = records.flatMap((record) => {
            if (!record) {
                return [];
            }
            const { width, falloff, unit } = record;
            const stretches = stretchesOf(record, space);
            // No curve strays from its chord by a third of that.
            const stray = Math.max(...stretches.map(({ chord }) => chord)) / 3;
            const reach = stray + falloff + fitReach * Math.max(width, space.cellSize(unit));
            return space.boxesAround([stretches[0].from, ...stretches.map(({ to }) => to)], reach, unit);
        });
        return { subject: "heights", boxes: boxes.filter((box) => !box.isEmpty) };
    }
}

function locate(surface: Surface, point: object, name: string): IReadPoint {
    const { x, y, z } = checkKeys(name, point as ISplinePoint, ["x", "y", "z"]);
    for (const [axis, value] of Object.entries({ x, z })) {
        check(typeof value === "number" && Math.abs(value) < 1e12, `${name}.${axis}`, "a number within ±1e12", value);
    }
    return { at: [...surface.locate(x, z).subarray(0, 2)], height: y, heightName: `${name}.y` };
}
