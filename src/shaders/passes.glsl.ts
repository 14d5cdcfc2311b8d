import { passIndex, passStateLength } from "./passes.js";
import { scope } from "./scope.js";
import { onlyIf, uniformArray } from "./shaderFunction.js";

const glsl = scope(uniformArray("$State", passStateLength), onlyIf("CLIPMAP_MOTION", uniformArray("$Motion", 8)));

const rows = (name: string, first: number): string => [0, 1, 2, 3].map((row) => `${name}[${first + row}]`).join(", ");

export const toView = glsl`vec4 $ToView(vec4 point) { return point * mat4(${rows("$State", passIndex.view)}); }`;

/** A still point's move on the screen since the last frame, in both of Babylon's encodings: cube root (xy) and linear (zw). */
export const velocity = onlyIf(
    "CLIPMAP_MOTION",
    glsl`
vec4 $Velocity(vec4 point) {
    vec4 now = point * mat4(${rows("$Motion", 0)});
    vec4 before = point * mat4(${rows("$Motion", 4)});
    vec2 moved = 0.5 * (now.xy / now.w - before.xy / before.w);
    return vec4(0.5 * sign(moved) * pow(abs(moved), vec2(1.0 / 3.0)) + 0.5, -moved);
}`,
);

export const isClipped = glsl`
bool $IsClipped(vec4 point) {
    float beyond = 0.0;
    for (int plane = 0; plane < 6; plane++) {
        beyond = max(beyond, dot(point, $State[plane]));
    }
    return beyond > 0.0;
}`;
