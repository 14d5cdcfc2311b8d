import { scope } from "../scope.js";
import { toVolume } from "../volume.glsl.js";
import { fieldDistance, fieldGradient, traceField } from "./read.glsl.js";

const glsl = scope(toVolume, fieldDistance, fieldGradient, traceField);

/** What a hand-written shader calls, with world positions. */
export const inWorld = glsl`
float $Distance(vec3 position) {
    return $DistanceAt($FromWorld(position)).x;
}
vec3 $Gradient(vec3 position) {
    return $GradientAt($FromWorld(position));
}
vec2 $Trace(vec3 origin, vec3 direction, float maxDistance, int maxSteps) {
    return $TraceFrom($FromWorld(origin), normalize(direction), maxDistance, maxSteps);
}`;
