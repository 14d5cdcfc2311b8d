/** A point that a spline passes through, in world units. With no `y`, its height is fitted to the ground. */
export interface ISplinePoint {
    x: number;
    y?: number;
    z: number;
}

/** A road, a river bed or a level site. Lengths are in world units. */
export interface ISplineOptions<Point = ISplinePoint> {
    /** 2 to 4,096 of them. */
    points: readonly Point[];
    /** Of the bed, which is level from side to side, and free of scatters. */
    width: number;
    /** The width of each bank, over which the bed fades into the ground. `width` by default. */
    falloff?: number;
    /** One of the `TerrainLayers`, which covers the bed. */
    paint?: string;
    /** The steepest that fitted heights get, as rise over run: 0.1 is 10%. No limit by default. */
    maxGrade?: number;
    /** Whether the last point leads back to the first. */
    closed?: boolean;
    /** Makes a closed spline a level site with straight sides: at the mean of the heights given, or of the ground. */
    filled?: boolean;
    /** Makes it a river's: a round bed that is this far under its heights in the middle, and never raises the ground. */
    depth?: number;
}

/** @internal */
export interface ISplineOwner<Point> {
    optionsOf(id: number): TerrainSpline<Point>["options"];
    update(id: number, options: Partial<ISplineOptions<Point>>): void;
    remove(id: number): void;
}

/** A smooth curve that grades the ground, as `TerrainEdits.addSpline` makes it. */
export class TerrainSpline<Point = ISplinePoint> {
    /** @internal */
    public constructor(
        private readonly edits: ISplineOwner<Point>,
        private readonly id: number,
    ) {}

    /** A copy of its options, with its points where the terrain has them now. `null` while it is removed or undone. */
    public get options(): (ISplineOptions<Point> & { points: Point[] }) | null {
        return this.edits.optionsOf(this.id);
    }

    /** Changes some of its options, as one step of undo. Fitted heights are kept wherever the curve stays as it is. */
    public update(options: Partial<ISplineOptions<Point>>): void {
        this.edits.update(this.id, options);
    }

    /** Gives the ground back, as one step of undo. */
    public remove(): void {
        this.edits.remove(this.id);
    }
}
