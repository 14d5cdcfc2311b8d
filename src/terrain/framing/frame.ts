import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { clamp } from "../../core/clamp.js";
import { Box } from "../../core/box.js";
import { check } from "../../core/checks.js";
import { Mapping } from "../../core/mapping.js";
import type { Surface } from "../surface/surface.js";
import { aim, spreadOf, type IShot } from "./lens.js";
import { surveyAsync, type IGroundBounds } from "./survey.js";

/** In samples of the data, without added detail. A wider source, such as a tile service, is framed as endless ones are. */
const widestWhole = 2 ** 17;
/** The side of the part that is then framed. */
const widestPart = 2 ** 13;
/** Radians below the horizon. A steeper view fills more of an upright screen. */
const wholePitch = { wide: 0.6, upright: 0.9 };
const partPitch = 0.26;
const margin = 1.04;

/** @param reach how far from the focus the rings can draw, in samples of level 0 */
export async function frameAsync(surface: Surface, camera: Camera, reach: number): Promise<IGroundBounds> {
    const isAimable = typeof (camera as TargetCamera)?.setTarget === "function";
    check(isAimable, "camera", "a free, universal or arc-rotate camera", camera);
    const { source } = surface;
    const detail = 2 ** source.addedLevels;
    const cells = Math.max(source.width, source.height) - 1;
    if (cells <= widestWhole * detail) {
        const bounds = await surveyAsync(surface, source.extent(0));
        const shot = wholeShot(bounds, camera);
        const [x, z] = [shot.eye.x - bounds.min.x, Math.abs(shot.eye.z - shot.target.z) + bounds.max.z - shot.target.z];
        if (Math.max(...surface.mapping.stepToMap({ x, y: 0, z }).map(Math.abs)) <= reach) {
            aim(camera as TargetCamera, shot);
            return bounds;
        }
    }
    const bounds = await surveyAsync(surface, areaAtOrigin(surface, Math.min(reach / 2, widestPart * detail)));
    aim(camera as TargetCamera, await partShotAsync(surface, bounds, reach));
    return bounds;
}

/** The sign of z that points south. */
const southIn = ({ useRightHandedSystem }: { useRightHandedSystem: boolean }): number =>
    useRightHandedSystem ? 1 : -1;

/** From the south and above, as near as leaves each corner of the box in view. */
function wholeShot({ min, max }: IGroundBounds, camera: Camera): IShot {
    const target = Vector3.Center(min, max);
    const half = max.subtract(target);
    const [spreadX, spreadY] = spreadOf(camera);
    const pitch = spreadX < spreadY ? wholePitch.upright : wholePitch.wide;
    const [sin, cos] = [Math.sin(pitch), Math.cos(pitch)];
    const distances = [-half.y, half.y].flatMap((up) =>
        [-half.z, half.z].map((near) => {
            const across = Math.max(half.x / spreadX, Math.abs(up * cos - near * sin) / spreadY);
            return margin * across + up * sin + near * cos;
        }),
    );
    const distance = Math.max(...distances);
    const eye = new Vector3(0, sin, southIn(camera.getScene()) * cos).scaleInPlace(distance).addInPlace(target);
    // With room to back away.
    return { eye, target, range: 2 * (distance + half.length()) };
}

/** A square of samples around the point of the source that is nearest to its origin. */
function areaAtOrigin({ source }: Surface, side: number): Box {
    const origin = new Mapping().place(source, false).toMap(Vector3.Zero());
    const extent = source.extent(0);
    const [x, y] = [0, 1].map((axis) => clamp(Math.round(origin[axis]), extent.min[axis], extent.max[axis] - 1));
    const half = Math.ceil(side / 2);
    return new Box().set(x - half, y - half, x + half + 1, y + half + 1).intersectInPlace(extent);
}

/** From over the box's southern side and above all that is in it, to the ground in its middle. */
async function partShotAsync(surface: Surface, { min, max }: IGroundBounds, reach: number): Promise<IShot> {
    const target = Vector3.Center(min, max);
    const distance = max.z - target.z;
    const eye = target.add(new Vector3(0, 0, southIn(surface.scene) * distance));
    // The survey can miss a narrow peak.
    const [middle, foot] = await Promise.all(
        [target, eye].map(({ x, z }) => surface.withPointAsync(x, z, () => surface.heightAt(x, z))),
    );
    target.y = middle ?? target.y;
    eye.y = Math.max(Math.max(max.y, foot ?? max.y) + distance / 20, target.y + distance * Math.tan(partPitch));
    const { scale } = surface.mapping;
    const range = Math.hypot(reach * scale[0], 2 * (eye.y - min.y), reach * scale[1]);
    // The rings of a tile service reach around the world.
    return { eye, target, range: Math.min(range, 64 * Vector3.Distance(eye, target)) };
}
