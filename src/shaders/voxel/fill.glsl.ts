import { shapeReach } from "../../core/voxel/voxelShape.js";
import { given, scope } from "../scope.js";

const glsl = scope(
    given(`
uniform ivec4 clipmapSlab[4];
uniform sampler3D clipmapCoarser;
uniform sampler2DArray clipmapShapes;
const int clipmapResolution, clipmapShapeColumns;
vec4 generate(ivec3 voxel, float voxelSize);`),
);

/** What a generator may call. */
export const generatorHelpers = glsl`
ivec3 clipmapWrap(ivec3 voxel) {
    ivec3 negative = voxel >> 31;
    return (((voxel ^ negative) % clipmapResolution) ^ negative) + (negative & clipmapResolution);
}
bool hasCoarser() {
    return clipmapSlab[2].w != 0;
}
vec4 readCoarser(ivec3 voxel) {
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < 8 && hasCoarser(); corner++) {
        sum += texelFetch(clipmapCoarser, clipmapWrap((voxel + ((ivec3(corner) >> uvec3(0, 1, 2)) & 1)) >> 1), 0);
    }
    return sum * 0.125;
}`;

/** The generator's value for a voxel of the slab, with the shapes laid over it. */
export const fillVoxel = glsl`
vec4 clipmapShape(int shape, int part) {
    int at = 5 * (clipmapSlab[0].w + shape) + part;
    return texelFetch(clipmapShapes, ivec3(at % clipmapShapeColumns, at / clipmapShapeColumns, 0), 0);
}
vec4 clipmapFill(ivec3 offset) {
    float size = intBitsToFloat(clipmapSlab[3].x);
    vec4 value = generate(clipmapSlab[1].xyz + offset, size);
    for (int shape = 0; shape < clipmapSlab[1].w; shape++) {
        vec4 center = clipmapShape(shape, 0);
        vec4 rest = clipmapShape(shape, 1);
        vec4 turn = clipmapShape(shape, 3);
        vec3 p = (vec3(offset) - center.xyz) * size - rest.xyz;
        vec3 t = 2.0 * cross(p, turn.xyz);
        p = abs(p + turn.w * t + cross(t, turn.xyz)) - clipmapShape(shape, 2).xyz;
        float away = length(max(p, 0.0)) + min(max(p.x, max(p.y, p.z)), 0.0) - center.w;
        if (rest.w != 0.0 && away < ${shapeReach}.0 * size) {
            value.x = rest.w * min(rest.w * value.x, away);
        } else if (away <= 0.0) {
            value = clipmapShape(shape, 4);
        }
    }
    return value;
}`;
