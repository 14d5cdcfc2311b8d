import type { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { moveUp } from "./moveUp.js";

type Angles = Pick<ArcRotateCamera, "alpha" | "beta" | "radius">;

const anglesOf = ({ alpha, beta, radius }: Angles): Angles => ({ alpha, beta, radius });

/** An orbiting camera can only be raised through its angles and its radius. This gives it its own back afterwards. */
export class Orbit {
    private loan: { own: Angles; raised: Angles } | null = null;
    private readonly worldTarget = new Vector3();

    public constructor(private readonly camera: ArcRotateCamera) {}

    /** Whether the target is a point of the camera's own, and not the place of something else. */
    public get ownsTarget(): boolean {
        return !this.camera.targetHost && !this.camera.lockedTarget;
    }

    /** The target, in world space. */
    public get target(): Readonly<Vector3> {
        const { camera, worldTarget } = this;
        const locked = camera.lockedTarget?.getAbsolutePosition?.() ?? camera.lockedTarget;
        worldTarget.copyFrom(locked ?? camera.target);
        const matrix = camera.parent?.getWorldMatrix();
        return matrix ? Vector3.TransformCoordinatesToRef(worldTarget, matrix, worldTarget) : worldTarget;
    }

    public raise(rise: Vector3): void {
        const { camera } = this;
        const own = this.loan?.own ?? anglesOf(camera);
        moveUp(camera.position, camera.parent, rise);
        camera.rebuildAnglesAndRadius();
        this.loan = { own, raised: anglesOf(camera) };
    }

    /** Takes back all raises, unless the camera has been given another `beta` or `radius` since. */
    public restore(): void {
        const { camera, loan } = this;
        if (loan && camera.beta === loan.raised.beta && camera.radius === loan.raised.radius) {
            Object.assign(camera, loan.own, { alpha: loan.own.alpha + (camera.alpha - loan.raised.alpha) });
        }
        this.loan = null;
    }
}
