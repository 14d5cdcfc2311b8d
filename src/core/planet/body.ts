/** An ellipsoid. Its axes are right-handed: z north, x at longitude 0, and y at 90° E. */
export interface IBody {
    /** At the equator, in metres. */
    readonly radius: number;
    readonly eccentricitySquared: number;
}

export const earth: IBody = { radius: 6378137, eccentricitySquared: 0.00669437999014 };
