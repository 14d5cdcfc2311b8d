import { bandsPerWindow } from "../../core/stackLayout.js";
import { powerOfTwo } from "../arithmetic.glsl.js";
import { cacheTexture } from "../cache/read.glsl.js";
import { awayFromFocus, firstLevel, opacity } from "../opacity.glsl.js";
import { scope } from "../scope.js";
import { anchorTurn, stackState } from "../stack.glsl.js";
import { state } from "../stackState.js";
import { surfaceType } from "./blend.glsl.js";

// The layers' cache has two planes: albedo with roughness, and the normal's tilt. Here `$` is that cache.

const glsl = scope(stackState, cacheTexture, surfaceType, anchorTurn, awayFromFocus, firstLevel, opacity, powerOfTwo);

/**
 * A level shows wholly while it is up to this many levels coarser than a pixel's length, which is what a mipmapped texture
 * shows, and up to this many coarser than the width of a slanted one.
 */
const [lengthTolerance, widthTolerance] = [0.75, 1.5];
/** It then gives way to the live layers within this part of a level, in which a pixel pays for both. */
const handover = 0.25;

/** Two levels differ only in sharpness, so they blend over half the usual band, and more pixels get the finer. */
const steepness = "2.0";

/** In texels. A filtered tap is two wide. */
const tapSpacing = 1.5;

export const packSurface = glsl`
vec4 clipmapPackSurface(ClipmapSurface surface, vec3 up, float plane) {
    return plane == 0.0 ? vec4(surface.color.rgb, surface.relief.w) : vec4(0.5 * (surface.relief.xyz - normalize(up)) + 128.0 / 255.0, 1.0);
}`;

/**
 * What the cache has of a pixel, each part times the share that it stands for: the albedo and that share in `color`, the
 * normal and the roughness in `relief`. It has no share where it would blur, or has not been drawn.
 */
export const cachedSurface = glsl`
ClipmapSurface $Surface(vec2 q, vec3 up, float shown) {
    vec2 across = dFdx(q);
    vec2 down = dFdy(q);
    vec2 major = dot(across, across) > dot(down, down) ? across : down;
    float span = max(length(major), 1e-9);
    float lod = log2(max(abs(across.x * down.y - across.y * down.x) / span, span / (${tapSpacing} * ${state.anisotropy})));
    float blurred = min(log2(span) + ${lengthTolerance}, lod + ${widthTolerance}) + ${handover};
    float away = $Away(q);
    float level = $FirstLevel(away + 0.5 * span, lod);
    // The last level ends sharply, so this fades out before it does, and before a pixel is too wide for its grain.
    float room = ${state.reach} - (away + 0.5 * span) * clipmapPow2(-int(${state.coarsest}));
    float unread = clamp(min(room * ${bandsPerWindow}.0 / ${state.size}, ${state.coarsest} - 0.75 - lod), 0.0, 1.0);
    vec4 color = vec4(0.0);
    vec3 tilt = vec3(0.0);
    float total = 0.0;
    do {
        float sharpness = clamp(max((blurred - level) * ${(1 / handover).toFixed(1)}, lod + 1.0 - level), 0.0, 1.0);
        float laid = unread * min(${steepness} * $Opacity(q, away, 0.5 * span, 0.0, level), 1.0) * clamp(level + 1.0 - lod, 0.0, 1.0);
        float share = min(laid, sharpness) * sign(shown);
        float texel = clipmapPow2(-int(level));
        float taps = clamp(floor(span * texel / ${tapSpacing} + 0.5), 1.0, ${state.anisotropy});
        vec2 stride = major * (texel / ${state.size} / taps);
        vec2 at = q * (texel / ${state.size}) + $Turn(texel / ${state.size}) - 0.5 * (taps - 1.0) * stride;
        float left = taps * sign(share);
        do {
            if (left > 0.0) {
                color += share / taps * textureLod($Stack, vec3(at, int(level)), 0.0);
                tilt += share / taps * textureLod($Stack, vec3(at, int(level + ${state.depth})), 0.0).xyz;
            }
            at += stride;
            left--;
        } while (left > 0.0);
        total += share;
        unread = (unread - laid) * sign(sharpness);
        level++;
    } while (unread > 0.0 && level <= ${state.coarsest});
    float whole = shown > 0.0 && total < 0.998 ? total : 1.0;
    vec3 normal = whole * normalize(up) + 2.0 * shown * (tilt - total * 128.0 / 255.0);
    return ClipmapSurface(vec4(color.rgb, whole), vec4(normal, color.a));
}`;

/** Gives the live layers the rest of a pixel. */
export const addSurface = glsl`
ClipmapSurface clipmapAddSurface(ClipmapSurface cached, ClipmapSurface live) {
    float rest = 1.0 - cached.color.a;
    return ClipmapSurface(cached.color + rest * live.color, cached.relief + rest * live.relief);
}`;
