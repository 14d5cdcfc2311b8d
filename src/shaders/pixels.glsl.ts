import { sampleColor } from "./areas.glsl.js";
import { prefixes } from "./displacement.js";
import { pixelFootprint } from "./lookup.glsl.js";
import { fromWorld } from "./mapping.glsl.js";
import { heightNormal } from "./normals.glsl.js";
import { ringPixelLevel } from "./rings.glsl.js";
import { given, scope } from "./scope.js";

const { rings } = prefixes;
const glsl = scope(fromWorld, heightNormal, pixelFootprint, sampleColor, given(ringPixelLevel, rings));

/** The ground's normal in the pixel at a world position. */
export const pixelNormal = glsl`vec3 $PixelNormal(vec3 point) { return $Normal($FromWorld(point), ${rings}PixelLevel(), 0.0).xyz; }`;

/** The imagery's colour in the pixel at a world position. Where it is clear, white leaves the material's own. */
export const pixelColor = glsl`
vec3 $PixelColor(vec3 point) {
    vec2 q = $FromWorld(point);
    vec4 area = $Footprint(q);
    vec4 color = $Sample(q, area.w, area.xyz);
    return mix(vec3(1.0), color.rgb, color.a);
}`;
