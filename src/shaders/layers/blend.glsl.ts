import { scope } from "../scope.js";
import { texture } from "../shaderFunction.js";
import { layerUniforms, noiseTexture, patternPixel, tableEntry, toPattern } from "./pattern.glsl.js";
import { layerState, tableRow } from "./state.js";

const textures = [texture("$Color", "2d_array", true), texture("$Relief", "2d_array", true)];
const glsl = scope(...textures, layerUniforms, noiseTexture, patternPixel, tableEntry, toPattern);

/** A layer is laid a second time, this many times larger, so that it has features at any distance. */
const broadScale = "13.0";
/** A tile fades into its mean colour as it shrinks from 32 pixels to 8, and is then no longer read. */
const fade = "0.03125, 0.125";
/** Layers weaker than this share of the strongest would not show, and are not read. */
const faintest = "0.1";

glsl`
struct ClipmapSurface {
    vec4 color;
    vec4 relief;
};`;

/**
 * One layer at one scale, as its difference from the layer's mean: albedo and height in `color`, and in `relief` the
 * normal's tilt in world space and the roughness.
 *
 * Each plane that faces the ground is projected onto it. In each plane, winding bands that follow a noise's contours
 * show the texture at different offsets, so that no two tiles line up. Where reads overlap, dividing by the length
 * of their shares keeps the contrast.
 */
glsl`
ClipmapSurface $Detail(mat3 frame, vec3 planes, int layer, float tiles, vec4 look, vec4 mean) {
    ClipmapSurface sum = ClipmapSurface(vec4(0.0), vec4(0.0));
    float energy = 1e-9;
    for (int axis = 0; axis < 3; axis++) {
        if (planes[axis] == 0.0) { continue; }
        mat2x3 plane = mat2x3(axis != 0, 0, axis == 0, 0, axis != 1, axis == 1);
        vec2 at = frame[0] * plane;
        vec2 across = tiles * frame[1] * plane;
        vec2 down = tiles * frame[2] * plane;
        float band = 14.0 * sign(look.y) * textureLod($Noise, at * ceil(tiles / 160.0), 0.0).a;
        float next = smoothstep(0.3, 0.7, fract(band));
        for (float side = 0.0; side < 2.0; side++) {
            float share = planes[axis] * mix(1.0 - next, next, side);
            if (share == 0.0) { continue; }
            vec2 uv = at * tiles + fract(vec2(0.7549, 0.5698) * (floor(band) + side));
            vec3 relief = textureGrad($Relief, vec3(uv, layer), across, down).rgb;
            sum.color += share * (textureGrad($Color, vec3(uv, layer), across, down) - mean);
            sum.relief += share * vec4(plane * (2.0 * relief.xy - 256.0 / 255.0), relief.z - look.z);
            energy += share * share;
        }
    }
    return ClipmapSurface(sum.color * inversesqrt(energy), sum.relief * inversesqrt(energy));
}`;

/**
 * Up to four layers, of which the one that stands highest shows most: the albedo and the height in `color`, the normal
 * and the roughness in `relief`. Where `shown` is 0, no texture is read.
 */
export const blendLayers = glsl`
ClipmapSurface $Blend(vec4 ids, vec4 weights, vec3 point, vec3 up, vec3 noise, float shown) {
    float scale = ${layerState("pattern")}.w;
    mat3 frame = mat3($Pattern(point), scale * dFdx(point), scale * dFdy(point));
    float pixel = $Pixel();
    vec3 normal = normalize(up);
    vec3 planes = abs(normal);
    planes = max(planes - 0.72 * max(planes.x, max(planes.y, planes.z)), 0.0);
    planes *= planes;
    float strongest = max(max(weights.x, weights.y), max(weights.z, weights.w));
    vec4 kept = max(weights / max(strongest, 1e-9) - ${faintest}, 0.0);
    ClipmapSurface sum = ClipmapSurface(vec4(0.0), vec4(0.0));
    float total = 1e-20;
    for (int slot = 0; slot < 4; slot++) {
        if (kept[slot] == 0.0) { continue; }
        int layer = int(ids[slot] + 0.5);
        vec4 mean = $Entry(layer, ${tableRow.meanColor});
        vec4 look = $Entry(layer, ${tableRow.look});
        vec3 tint = 1.0 + look.y * (0.18 * noise.r + vec3(0.06, 0.01, -0.04) * noise.g);
        ClipmapSurface one = ClipmapSurface(mean * vec4(tint, 1.0), vec4(0.0, 0.0, 0.0, look.z));
        for (int isBroad = 0; isBroad < 2; isBroad++) {
            float tiles = isBroad == 0 ? look.x : ceil(look.x / ${broadScale});
            float strength = shown * (isBroad == 0 ? 1.0 : look.y) * (1.0 - smoothstep(${fade}, pixel * tiles));
            if (strength == 0.0) { continue; }
            ClipmapSurface detail = $Detail(frame, planes / dot(planes, vec3(1.0)), layer, tiles, look, mean);
            one.color *= max(1.0 + strength * detail.color / max(mean, 0.004), 0.0);
            one.relief += strength * detail.relief;
        }
        float rank = kept[slot] * (one.color.a + 0.15);
        rank *= rank;
        sum.color += rank * rank * one.color;
        sum.relief += rank * rank * one.relief;
        total += rank * rank;
    }
    vec4 relief = sum.relief / total;
    vec3 tilted = normalize(normal + relief.xyz - normal * dot(relief.xyz, normal));
    return ClipmapSurface(min(sum.color / total, 1.0), vec4(tilted, clamp(relief.w, 0.0, 1.0)));
}`;
