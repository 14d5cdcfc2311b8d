// What the main thread, which reads windows, and a worker, which samples them, must agree on. Both are functions of a
// place alone, so two faces get the same bits on their edge. A latitude is given by its sine, and its cosine, `across`.

/** A source's u and v are linear in the longitude and the northing, in radians. These are those at 0. */
export interface IGraticule {
    readonly isMercator: boolean;
    readonly u: number;
    readonly v: number;
    readonly perLongitude: number;
    readonly perNorthing: number;
}

/** The levels of a source that one level of the cube reads: one more each time that the parallels halve. */
export interface ILevelRule {
    readonly atEquator: number;
    readonly finest: number;
    readonly coarsest: number;
    /** The angle over which one level fades into the next. */
    readonly blend: number;
}

/** The most of a level's range of latitudes that it shares with the next. */
export const widestBlend = 0.25;

export function northingOf(isMercator: boolean, sine: number, across: number): number {
    // The poles lie far out, but not at infinity.
    return isMercator ? Math.sign(sine) * Math.log((1 + Math.abs(sine)) / (across + 1e-30)) : Math.atan2(sine, across);
}

export function latitudeAt({ isMercator, v, perNorthing }: IGraticule, row: number): number {
    const northing = (row - v) / perNorthing;
    return isMercator ? Math.atan(Math.sinh(northing)) : Math.max(-Math.PI / 2, Math.min(northing, Math.PI / 2));
}

/** A fraction is the share of the next level. */
export function levelAt({ atEquator, finest, coarsest, blend }: ILevelRule, across: number): number {
    if (finest === coarsest) {
        return finest;
    }
    const exact = Math.max(finest, Math.min(atEquator - Math.log2(across), coarsest));
    const whole = Math.floor(exact);
    return whole + Math.max(0, 1 - (whole + 1 - exact) / Math.min(widestBlend, blend / across));
}
