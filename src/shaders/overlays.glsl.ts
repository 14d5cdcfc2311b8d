import { sampleLinear, toSrgb } from "./areas.glsl.js";
import { pixelFootprint } from "./lookup.glsl.js";
import { fromWorld } from "./mapping.glsl.js";
import { scope } from "./scope.js";
import { uniformArray } from "./shaderFunction.js";

const glsl = scope(uniformArray("$Shown", 1), fromWorld, pixelFootprint, sampleLinear, toSrgb);

/**
 * The overlays' sRGB colour and opacity in the pixel at a world position. Their texels' light is premultiplied.
 * Levels blend only briefly, as a line that is so many texels wide in each would otherwise have a halo.
 */
export const overlayColor = glsl`
vec4 $Color(vec3 point) {
    vec2 q = $FromWorld(point);
    vec4 area = $Footprint(q);
    float lod = floor(area.w) + smoothstep(0.4, 0.7, fract(area.w));
    vec4 light = $SampleLinear(q, lod, area.xyz);
    return vec4(clipmapToSrgb(min(light.rgb / max(light.a, 0.0001), 1.0)), light.a * $Shown[0].x);
}`;

/** Lays a colour over a pixel that has been lit by `light`. */
export const overLit = glsl`
vec4 clipmapOverLit(vec4 under, vec4 over, vec3 light) {
    return vec4(mix(under.rgb, over.rgb * light, over.a), under.a);
}`;

/** Lays a colour over an albedo in linear light. They mix in sRGB, so that an opacity looks the same on every material. */
export const overAlbedo = glsl`
vec3 clipmapOverAlbedo(vec3 under, vec4 over) {
    return pow(mix(pow(max(under, 0.0), vec3(1.0 / 2.2)), over.rgb, over.a), vec3(2.2));
}`;
