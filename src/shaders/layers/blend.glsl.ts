import { scope } from "../scope.js";
import { texture } from "../shaderFunction.js";
import { layerUniforms, noiseTexture, patternPixel, tableEntry } from "./pattern.glsl.js";
import { broadScale, fadingPixels, layerState, tableRow } from "./state.js";

const textures = [texture("$Color", "2d_array", true), texture("$Relief", "2d_array", true)];
const glsl = scope(...textures, layerUniforms, noiseTexture, patternPixel, tableEntry);

const fade = fadingPixels.map((pixels) => 1 / pixels).join(", ");
/** Layers weaker than this share of the strongest would not show, and are not read. */
const faintest = "0.1";

export const surfaceType = glsl`
struct ClipmapSurface {
    vec4 color;
    vec4 relief;
};`;

// Each loop here takes a turn only for what a pixel has, and is tested at its end: neighbouring pixels pay for each other's.

/** 1 in the first component that is above 0, and 0 in the others. */
glsl`
vec4 clipmapFirstOf(vec4 shares) {
    vec4 has = sign(shares);
    return has * max(1.0 - vec4(0.0, has.x, has.x + has.y, has.x + has.y + has.z), 0.0);
}`;

/**
 * One layer at one scale, as its difference from the layer's mean: albedo and height in `color`, and in `relief` the
 * normal's tilt in world space and the roughness. `footprint` is the long axis of the pixel, and its width.
 *
 * Each plane that faces the ground is projected onto it. In each plane, winding bands that follow a noise's contours
 * show the texture at different offsets, so that no two tiles line up. Where reads overlap, dividing by the length
 * of their shares keeps the contrast. A filtered tap is two texels wide, so that is how far apart they are.
 */
glsl`
ClipmapSurface $Detail(vec3 point, vec4 footprint, vec3 planes, int layer, float tiles, vec4 look, vec4 mean) {
    float texels = tiles * ${layerState("cover")}.z;
    float width = max(footprint.w * texels, 1.0);
    float taps = ceil(0.5 * length(footprint.xyz) * texels / width + 0.001);
    float lod = log2(width);
    ClipmapSurface sum = ClipmapSurface(vec4(0.0), vec4(0.0));
    float energy = 1e-9;
    vec4 planesLeft = vec4(planes, 0.0);
    do {
        vec4 axis = clipmapFirstOf(planesLeft);
        mat2x3 plane = mat2x3(1.0 - axis.x, 0.0, axis.x, 0.0, 1.0 - axis.y, axis.y);
        vec2 at = point * plane;
        vec2 stride = tiles / taps * footprint.xyz * plane;
        float band = 14.0 * sign(look.y) * textureLod($Noise, at * ceil(tiles / 160.0), 0.0).a;
        float next = smoothstep(0.3, 0.7, fract(band));
        vec2 sides = dot(planesLeft, axis) * vec2(1.0 - next, next);
        energy += dot(sides, sides);
        float tap = taps * step(1.0, next);
        do {
            float side = step(taps, tap);
            float share = mix(sides.x, sides.y, side) / taps;
            vec2 shift = fract(vec2(0.7549, 0.5698) * (floor(band) + side));
            vec2 uv = at * tiles + shift + (tap + 0.5 - (side + 0.5) * taps) * stride;
            vec3 relief = textureLod($Relief, vec3(uv, layer), lod).rgb;
            sum.color += share * (textureLod($Color, vec3(uv, layer), lod) - mean);
            sum.relief += share * vec4(plane * (2.0 * relief.xy - 256.0 / 255.0), relief.z - look.z);
            tap++;
        } while (tap < taps * (1.0 + sign(next)));
        planesLeft *= 1.0 - axis;
    } while (dot(planesLeft, vec4(1.0)) > 0.0);
    return ClipmapSurface(sum.color * inversesqrt(energy), sum.relief * inversesqrt(energy));
}`;

/**
 * Up to four layers, of which the one that stands highest shows most: the albedo and the height in `color`, the normal
 * and the roughness in `relief`. Where `shown` is 0, no texture is read.
 */
export const blendLayers = glsl`
ClipmapSurface $Blend(vec4 ids, vec4 weights, mat3 frame, vec3 up, vec3 noise, float shown) {
    float pixel = $Pixel();
    vec3 normal = normalize(up);
    vec3 planes = abs(normal);
    planes = max(planes - 0.72 * max(planes.x, max(planes.y, planes.z)), 0.0);
    planes *= planes;
    planes /= dot(planes, vec3(1.0));
    vec3 major = dot(frame[1], frame[1]) > dot(frame[2], frame[2]) ? frame[1] : frame[2];
    float span = max(length(major), 1e-18);
    float width = max(length(cross(frame[1] / span, frame[2] / span)), 1.0 / ${layerState("cover")}.y);
    vec4 footprint = ${layerState("target")}.y * vec4(major, width * span);
    float strongest = max(max(weights.x, weights.y), max(weights.z, weights.w));
    vec4 kept = max(weights / max(strongest, 1e-9) - ${faintest}, 0.0);
    ClipmapSurface sum = ClipmapSurface(vec4(0.0), vec4(0.0));
    float total = 1e-20;
    do {
        vec4 slot = clipmapFirstOf(kept);
        int layer = int(dot(ids, slot) + 0.5);
        vec4 mean = $Entry(layer, ${tableRow.meanColor});
        vec4 look = $Entry(layer, ${tableRow.look});
        vec3 tint = 1.0 + look.y * (0.18 * noise.r + vec3(0.06, 0.01, -0.04) * noise.g);
        ClipmapSurface one = ClipmapSurface(mean * vec4(tint, 1.0), vec4(0.0, 0.0, 0.0, look.z));
        vec2 tiles = vec2(look.x, ceil(look.x / ${broadScale}.0));
        vec2 strengths = shown * vec2(1.0, look.y) * (1.0 - smoothstep(${fade}, pixel * tiles));
        do {
            float isFine = sign(strengths.x);
            float strength = mix(strengths.y, strengths.x, isFine);
            if (strength > 0.0) {
                ClipmapSurface detail = $Detail(frame[0], footprint, planes, layer, mix(tiles.y, tiles.x, isFine), look, mean);
                one.color *= max(1.0 + strength * detail.color / max(mean, 0.004), 0.0);
                one.relief += strength * detail.relief;
            }
            strengths *= vec2(0.0, isFine);
        } while (strengths.y > 0.0);
        float rank = dot(kept, slot) * (one.color.a + 0.15);
        rank *= rank;
        sum.color += rank * rank * one.color;
        sum.relief += rank * rank * one.relief;
        total += rank * rank;
        kept *= 1.0 - slot;
    } while (dot(kept, kept) > 0.0);
    vec4 relief = sum.relief / total;
    vec3 tilted = normalize(normal + relief.xyz - normal * dot(relief.xyz, normal));
    return ClipmapSurface(min(sum.color / total, 1.0), vec4(tilted, clamp(relief.w, 0.0, 1.0)));
}`;
