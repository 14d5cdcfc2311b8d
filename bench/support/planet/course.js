// The descent and the flight that every contender gets. Vectors are arrays in the Earth's right-handed axes.
import { view } from "../peers/course.js";

export const earth = { radius: 6378137, eccentricitySquared: 0.00669437999014, maxZoom: 14, imageryZoom: 16 };
export const urls = { heights: "/tiles/terrarium/{z}/{x}/{y}.png", imagery: "/tiles/photo/{z}/{x}/{y}.jpg" };

/**
 * The widest that the peers let a texel get, in pixels, looking straight down and in the flight. They are chosen to give the
 * error that a planet has there with its default options, which the benchmark measures.
 */
const texelPixels = { down: 2, flight: 5.5 };

export const frames = { descent: 480, flight: 300 };

/** At a low latitude, where a zoom is as fine as every library takes it to be. The height is the ground's. */
const landing = { longitude: 0.35, latitude: 0.2, height: 2800 };
const [orbitClearance, flightClearance] = [2e7, 400];
const highestPeak = 6000;
const metresPerFrame = 10;

/** The sum of `[factor, vector]` terms. */
export const combine = (...terms) =>
    [0, 1, 2].map((axis) => terms.reduce((sum, [factor, vector]) => sum + factor * vector[axis], 0));

/** Angles are in radians: the bearing is clockwise from north, and the dip is below the horizontal. */
function poseOf(longitude, latitude, clearance, bearing, dip) {
    const { sin, cos, sqrt } = Math;
    const { radius, eccentricitySquared } = earth;
    const height = landing.height + clearance;
    const zenith = [cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)];
    const north = [-sin(latitude) * cos(longitude), -sin(latitude) * sin(longitude), cos(latitude)];
    const ahead = combine([cos(bearing), north], [sin(bearing), [-sin(longitude), cos(longitude), 0]]);
    const toAxis = radius / sqrt(1 - eccentricitySquared * zenith[2] ** 2);
    const toHorizon = (from) => sqrt(from * (2 * radius + from));
    const steepness = (dip - view.dip) / (Math.PI / 2 - view.dip);
    return {
        position: combine([toAxis + height, zenith], [-toAxis * eccentricitySquared, [0, 0, zenith[2]]]),
        forward: combine([cos(dip), ahead], [-sin(dip), zenith]),
        up: combine([sin(dip), ahead], [cos(dip), zenith]),
        tolerance: texelPixels.flight + steepness * (texelPixels.down - texelPixels.flight),
        near: clearance / 20,
        far: toHorizon(height) + toHorizon(highestPeak),
    };
}

/** Loses the same share of its height in each frame. It looks straight down, and in the last third up to the horizon. */
export function descentAt(frame) {
    const share = frame / frames.descent;
    const clearance = orbitClearance * (flightClearance / orbitClearance) ** share;
    const dip = Math.min(Math.PI / 2, view.dip + 3 * (1 - share) * (Math.PI / 2 - view.dip));
    return poseOf(landing.longitude, landing.latitude, clearance, 0, dip);
}

/** An eighth of a circle at one height, from where the descent ends. */
export function flightAt(frame) {
    const turn = Math.PI / 4 / frames.flight;
    const [bearing, arc] = [frame * turn, metresPerFrame / turn / earth.radius];
    const longitude = landing.longitude + (arc * (1 - Math.cos(bearing))) / Math.cos(landing.latitude);
    return poseOf(longitude, landing.latitude + arc * Math.sin(bearing), flightClearance, bearing, view.dip);
}

/** Where whole frames are timed and pictures are taken. */
export const stops = {
    orbit: descentAt(0),
    "90 km": descentAt(frames.descent / 2),
    "the flight": flightAt(frames.flight / 2),
};
