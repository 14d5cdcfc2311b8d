import { texture, type IShaderFunction } from "../shaderFunction.js";
import { layerState, noiseTexture, patternPixel, tableEntry, tableRow, toPattern } from "./state.js";

/** A layer is laid a second time, this many times larger, so that it has features at any distance. */
const broadScale = "13.0";
/** A tile fades into its mean colour as it shrinks from 32 pixels to 8, and is then no longer read. */
const fade = "0.03125, 0.125";
/** Layers weaker than this share of the strongest would not show, and are not read. */
const faintest = "0.1";

const surfaceType: IShaderFunction = {
    name: "ClipmapSurface",
    glsl: `
struct ClipmapSurface {
    vec4 color;
    vec4 relief;
};`,
    wgsl: `
struct ClipmapSurface {
    color: vec4f,
    relief: vec4f,
};`,
};

/**
 * One layer at one scale, as its difference from the layer's mean: albedo and height in `color`, and in `relief` the
 * normal's tilt in world space and the roughness.
 *
 * Each plane that faces the ground is projected onto it. In each plane, winding bands that follow a noise's contours
 * show the texture at different offsets, so that no two tiles line up. Where reads overlap, dividing by the length
 * of their shares keeps the contrast.
 */
const layerDetail: IShaderFunction = {
    name: "$Detail",
    needs: [surfaceType, noiseTexture, texture("$Color", "2d_array", true), texture("$Relief", "2d_array", true)],
    glsl: `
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
            vec3 uv = vec3(at * tiles + fract(vec2(0.7549, 0.5698) * (floor(band) + side)), layer);
            vec3 relief = textureGrad($Relief, uv, across, down).rgb;
            sum.color += share * (textureGrad($Color, uv, across, down) - mean);
            sum.relief += share * vec4(plane * (2.0 * relief.xy - 256.0 / 255.0), relief.z - look.z);
            energy += share * share;
        }
    }
    return ClipmapSurface(sum.color * inversesqrt(energy), sum.relief * inversesqrt(energy));
}`,
    wgsl: `
fn $Detail(frame: mat3x3f, planes: vec3f, layer: i32, tiles: f32, look: vec4f, mean: vec4f) -> ClipmapSurface {
    var sum = ClipmapSurface(vec4f(0.0), vec4f(0.0));
    var energy = 1e-9;
    for (var axis = 0; axis < 3; axis++) {
        if (planes[axis] == 0.0) { continue; }
        let plane = mat2x3f(f32(axis != 0), 0.0, f32(axis == 0), 0.0, f32(axis != 1), f32(axis == 1));
        let at = frame[0] * plane;
        let across = tiles * frame[1] * plane;
        let down = tiles * frame[2] * plane;
        let band = 14.0 * sign(look.y) * textureSampleLevel($Noise, $NoiseSampler, at * ceil(tiles / 160.0), 0.0).a;
        let next = smoothstep(0.3, 0.7, fract(band));
        for (var side = 0.0; side < 2.0; side += 1.0) {
            let share = planes[axis] * mix(1.0 - next, next, side);
            if (share == 0.0) { continue; }
            let uv = at * tiles + fract(vec2f(0.7549, 0.5698) * (floor(band) + side));
            let relief = textureSampleGrad($Relief, $ReliefSampler, uv, layer, across, down).rgb;
            sum.color += share * (textureSampleGrad($Color, $ColorSampler, uv, layer, across, down) - mean);
            sum.relief += share * vec4f(plane * (2.0 * relief.xy - 256.0 / 255.0), relief.z - look.z);
            energy += share * share;
        }
    }
    return ClipmapSurface(sum.color * inverseSqrt(energy), sum.relief * inverseSqrt(energy));
}`,
};

/**
 * Up to four layers, of which the one that stands highest shows most: the albedo and the height in `color`, the normal
 * and the roughness in `relief`. Where `shown` is 0, no texture is read.
 */
export const blendLayers: IShaderFunction = {
    name: "$Blend",
    needs: [layerDetail, tableEntry, toPattern, patternPixel],
    glsl: `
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
        ClipmapSurface one = ClipmapSurface(mean, vec4(0.0, 0.0, 0.0, look.z));
        one.color.rgb *= 1.0 + look.y * (0.18 * noise.r + vec3(0.06, 0.01, -0.04) * noise.g);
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
}`,
    wgsl: `
fn $Blend(ids: vec4f, weights: vec4f, point: vec3f, up: vec3f, noise: vec3f, shown: f32) -> ClipmapSurface {
    let scale = ${layerState("pattern")}.w;
    let frame = mat3x3f($Pattern(point), scale * dpdx(point), scale * dpdy(point));
    let pixel = $Pixel();
    let normal = normalize(up);
    var planes = abs(normal);
    planes = max(planes - 0.72 * max(planes.x, max(planes.y, planes.z)), vec3f(0.0));
    planes *= planes;
    let strongest = max(max(weights.x, weights.y), max(weights.z, weights.w));
    let kept = max(weights / max(strongest, 1e-9) - ${faintest}, vec4f(0.0));
    var sum = ClipmapSurface(vec4f(0.0), vec4f(0.0));
    var total = 1e-20;
    for (var slot = 0; slot < 4; slot++) {
        if (kept[slot] == 0.0) { continue; }
        let layer = i32(ids[slot] + 0.5);
        let mean = $Entry(layer, ${tableRow.meanColor});
        let look = $Entry(layer, ${tableRow.look});
        let tint = 1.0 + look.y * (0.18 * noise.r + vec3f(0.06, 0.01, -0.04) * noise.g);
        var one = ClipmapSurface(mean * vec4f(tint, 1.0), vec4f(0.0, 0.0, 0.0, look.z));
        for (var isBroad = 0; isBroad < 2; isBroad++) {
            let tiles = select(ceil(look.x / ${broadScale}), look.x, isBroad == 0);
            let strength = shown * select(look.y, 1.0, isBroad == 0) * (1.0 - smoothstep(${fade}, pixel * tiles));
            if (strength == 0.0) { continue; }
            let detail = $Detail(frame, planes / dot(planes, vec3f(1.0)), layer, tiles, look, mean);
            one.color *= max(1.0 + strength * detail.color / max(mean, vec4f(0.004)), vec4f(0.0));
            one.relief += strength * detail.relief;
        }
        var rank = kept[slot] * (one.color.a + 0.15);
        rank *= rank;
        sum.color += rank * rank * one.color;
        sum.relief += rank * rank * one.relief;
        total += rank * rank;
    }
    let relief = sum.relief / total;
    let tilted = normalize(normal + relief.xyz - normal * dot(relief.xyz, normal));
    return ClipmapSurface(min(sum.color / total, vec4f(1.0)), vec4f(tilted, clamp(relief.w, 0.0, 1.0)));
}`,
};
