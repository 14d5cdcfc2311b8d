import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { IOutlook } from "../core/demand.js";
import { HeightRange } from "../core/heightBounds.js";
import type { Sight } from "../core/sight.js";
import type { Preload } from "../core/source.js";
import type { Eye } from "./eye.js";

/** What the frame's cameras mean for one view, in world terms. Its clipmaps and scatters take their demands from it. */
export class Viewer implements IOutlook {
    /** The focus, which need not be finite. */
    public readonly position = new Vector3();
    /** None where the focus is the user's. */
    public readonly cameras: Camera[] = [];
    public readonly sights: Sight[] = [];
    public readonly heights = new HeightRange();
    /** The altitude of the top of `heights`. */
    public top = Infinity;
    /** The least of its cameras'. */
    public altitudeShare = 1;
    /** `null` leaves it to each source. */
    public preload: Preload | null = null;
    /** A view that is switched off loads only while someone waits for it. */
    public isEnabled = true;
    /** Whether the focus has reached its place. */
    public isAimed = true;
    /** Until it has been drawn, there is nothing to fade from. */
    public isShown = false;
    /** Set in each frame by whatever serves this view and has not settled. */
    public isLoading = true;

    /** Starts a frame. */
    public forgetCameras(): void {
        // A length of 0 would give their memory back, in every frame.
        while (this.sights.pop()) {
            this.cameras.pop();
        }
        this.altitudeShare = 1;
        this.isAimed = true;
    }

    public addCamera({ camera, sights, aim }: Eye): void {
        this.cameras.push(camera);
        for (let index = 0; index < sights.length; index++) {
            this.sights.push(sights[index]);
        }
        this.altitudeShare = Math.min(this.altitudeShare, aim.altitudeShare);
    }

    /**
     * The side of the smallest pixel on the ground, in world units. 0 with no cameras, so that all detail counts.
     * @param clearance how far the focus is above the ground near it
     */
    public pixelSizeAt(clearance: number): number {
        const { sights } = this;
        let least = sights.length > 0 ? Infinity : 0;
        for (let index = 0; index < sights.length; index++) {
            const sight = sights[index];
            least = Math.min(
                least,
                sight.pixelSizeAt(Math.max(clearance, sight.altitude - this.top, 0) / sight.cornerSlant),
            );
        }
        return least || 0;
    }
}
