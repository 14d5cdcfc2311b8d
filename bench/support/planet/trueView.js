// What a view of the generated Earth should look like, by casting rays at it, and how far a picture is from that.
import { decode } from "fast-png";
import { hash } from "../../../tests/support/page/grounds.js";
import { view } from "../peers/course.js";
import { colorOf } from "../tileService.js";
import { combine, earth } from "./course.js";
import { heights, light } from "./earthTiles.js";

const pixelCount = 1000;
const raysAcross = 3;
const focalLength = view.height / 2 / Math.tan(view.fov / 2);

/** A point's place on the Mercator map, and its height over the ground. */
function locate([x, y, z]) {
    const { radius, eccentricitySquared } = earth;
    let [toAxis, sine, length] = [radius, 0, 0];
    for (let pass = 0; pass < 5; pass++) {
        const rise = z + eccentricitySquared * toAxis * sine;
        length = Math.sqrt(x * x + y * y + rise * rise);
        sine = rise / length;
        toAxis = radius / Math.sqrt(1 - eccentricitySquared * sine * sine);
    }
    const [u, v] = [0.5 + Math.atan2(y, x) / (2 * Math.PI), 0.5 - Math.atanh(sine) / (2 * Math.PI)];
    return { u, v, clearance: length - toAxis - heights.at(u, v) };
}

/** The green of the ground that a ray meets, or NaN. */
function castRay({ position, forward, up, far }, column, row) {
    const right = [1, 2, 0].map((a) => forward[a] * up[(a + 1) % 3] - forward[(a + 1) % 3] * up[a]);
    const ray = combine([focalLength, forward], [column - view.width / 2, right], [view.height / 2 - row, up]);
    const length = Math.hypot(...ray);
    for (let distance = 0; distance < far;) {
        const { u, v, clearance } = locate(combine([1, position], [distance / length, ray]));
        if (clearance < (0.02 * distance) / focalLength) {
            return colorOf(0, light.at(u, v))[1];
        }
        // Short enough for the steepest slopes.
        distance += 0.7 * clearance;
    }
    return NaN;
}

/** Gives a function from a picture's data URL to the mean error of its green, of 255, in scattered pixels of the ground. */
export function createErrorMeter(pose) {
    const pixels = [];
    for (let seed = 0; pixels.length < pixelCount; seed++) {
        const [column, row] = [view.width, view.height].map((side) => Math.floor(side * hash(seed, side)));
        let sum = 0;
        for (let ray = 0; ray < raysAcross ** 2 && !Number.isNaN(sum); ray++) {
            const [x, y] = [ray % raysAcross, Math.floor(ray / raysAcross)].map((at) => (at + 0.5) / raysAcross);
            sum += castRay(pose, column + x, row + y);
        }
        if (!Number.isNaN(sum)) {
            pixels.push({ at: row * view.width + column, green: sum / raysAcross ** 2 });
        }
    }
    return (picture) => {
        const { data, channels } = decode(Buffer.from(picture.split(",")[1], "base64"));
        return pixels.reduce((sum, { at, green }) => sum + Math.abs(data[channels * at + 1] - green), 0) / pixelCount;
    };
}
