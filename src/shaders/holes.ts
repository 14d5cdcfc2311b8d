import { holeHash } from "../core/edits/holeTable.js";
import { toMap } from "./generated/mapping.js";
import { passIndex, passState } from "./passes.js";
import { onlyIf, texture, type IShaderFunction } from "./shaderFunction.js";

const grid = `$State[${passIndex.holes}]`;
const anchor = `$State[${passIndex.holes + 1}]`;

/** Looks a world position up in a `HoleTable`. Exists only while the terrain has holes. */
export const isHole: IShaderFunction = onlyIf("CLIPMAP_HOLES", {
    name: "$IsHole",
    needs: [passState, toMap, onlyIf("CLIPMAP_HOLES", texture("$Holes", "2d_array", false))],
    glsl: `
bool $IsHole(vec3 point) {
    uvec2 cell = uvec2(ivec2(floor((clipmapToMap(point).xy - ${grid}.xy) * ${grid}.zw)) + ivec2(${anchor}.xy) * 4096 + ivec2(${anchor}.zw));
    uvec2 tile = (cell >> uvec2(3, 2)) & 0xffffffu;
    uint size = uint(textureSize($Holes, 0).x);
    uint slot = ((tile.x * ${holeHash[0]}u) ^ (tile.y * ${holeHash[1]}u)) >> 8;
    uvec4 entry = uvec4(0);
    do {
        entry = uvec4(texelFetch($Holes, ivec3(slot % size, (slot / size) % size, 0), 0));
        slot++;
    } while (entry.xy != tile && entry.z + entry.w > 0u);
    return (((entry.z | (entry.w << 16)) >> ((cell.y & 3u) * 8u + (cell.x & 7u))) & 1u) > 0u;
}`,
    wgsl: `
fn $IsHole(point: vec3f) -> bool {
    let cell = vec2u(vec2i(floor((clipmapToMap(point).xy - ${grid}.xy) * ${grid}.zw)) + vec2i(${anchor}.xy) * 4096 + vec2i(${anchor}.zw));
    let tile = (cell >> vec2u(3, 2)) & vec2u(0xffffff);
    let size = textureDimensions($Holes).x;
    var slot = ((tile.x * ${holeHash[0]}u) ^ (tile.y * ${holeHash[1]}u)) >> 8;
    var entry = vec4u(0);
    loop {
        entry = vec4u(textureLoad($Holes, vec2u(slot % size, (slot / size) % size), 0, 0));
        slot++;
        if (all(entry.xy == tile) || entry.z + entry.w == 0u) {
            break;
        }
    }
    return (((entry.z | (entry.w << 16)) >> ((cell.y & 3u) * 8u + (cell.x & 7u))) & 1u) > 0u;
}`,
});
