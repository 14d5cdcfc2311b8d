import { scope } from "./scope.js";

const glsl = scope();

/**
 * The share of a pixel that lines at the multiples of `interval` cover, and at least `least`. They lie four millionths
 * above those multiples, so that ground which is flat at one, but for rounding errors, is clear of its line.
 */
export const contour = glsl`
float clipmapContour(float value, float interval, float width, float least) {
    float rise = length(vec2(dFdx(value), dFdy(value)));
    float gap = max(abs(interval), 1e-15);
    float count = value / gap;
    count -= (abs(count) + 1.0) * 4e-6;
    float pixelsApart = gap / max(rise, 1e-15 * gap);
    float away = max(abs(count - round(count)), 1e-9) * pixelsApart;
    float covered = min(away + 0.5, 0.5 * width) - max(away - 0.5, -0.5 * width);
    float room = smoothstep(1.5, 4.0 + abs(width), pixelsApart - width);
    return max(clamp(covered, 0.0, 1.0) * room, least);
}`;
