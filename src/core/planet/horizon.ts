import type { IVector } from "../mapping.js";
import type { PlanetMapping } from "./planetMapping.js";

/** What a body hides from an eye. It errs towards what is seen. */
export class Horizon {
    /** The eye's direction from the centre, in the body's axes, stretched along z so that the ellipsoid is a sphere. */
    private readonly eye = new Float64Array(3);
    /** From under the eye to its horizon. Infinite while nothing is hidden. */
    private angle = Infinity;
    private radius = 0;
    /** The most by which up differs from the direction on that sphere. */
    private readonly slack: number;
    private readonly stretch: number;

    public constructor(private readonly mapping: PlanetMapping) {
        this.stretch = 1 / Math.sqrt(1 - mapping.body.eccentricitySquared);
        this.slack = this.stretch - 1;
    }

    /**
     * @param eye `null` where nothing is hidden
     * @param lowest a height that all that is drawn lies above
     */
    public lookFrom(eye: Readonly<IVector> | null, lowest: number): void {
        const { mapping, eye: own } = this;
        const { center } = mapping;
        this.radius = mapping.body.radius + Math.min(lowest, lowest * this.stretch);
        this.angle = Infinity;
        if (eye && this.radius > 0) {
            mapping.turnToBody(eye.x - center[0], eye.y - center[1], eye.z - center[2], own)[2] *= this.stretch;
            const distance = Math.sqrt(own[0] ** 2 + own[1] ** 2 + own[2] ** 2);
            own[0] /= distance;
            own[1] /= distance;
            own[2] /= distance;
            this.angle = distance > this.radius ? Math.acos(this.radius / distance) : Infinity;
        }
    }

    /** The cosine of the angle from under the eye beyond which ground is hidden, up to a height and within a spread. */
    public limitFor(height: number, spread: number): number {
        const top = this.mapping.body.radius + Math.max(height, height * this.stretch);
        const angle = this.angle + Math.acos(Math.min(this.radius / top, 1)) + spread + this.slack;
        return angle < Math.PI ? Math.cos(angle) : -2;
    }

    /** That cosine, of a place. */
    public cosineOf(x: number, y: number, z: number): number {
        return x * this.eye[0] + y * this.eye[1] + z * this.eye[2];
    }
}

/** A height that a planet's triangles lie above, though the coarsest of them are chords, which sag. */
export function lowestDrawn({ body, seaLevel }: PlanetMapping, lowest: number): number {
    // An eye never sees a triangle that spans more than this from near enough for it to matter.
    const widestAngle = 0.02;
    return Math.max(lowest, seaLevel) - (body.radius * widestAngle ** 2) / 4;
}
