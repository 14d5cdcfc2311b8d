import { holeHash } from "../core/edits/holeTable.js";
import { toMap } from "./mapping.glsl.js";
import { scope } from "./scope.js";
import { onlyIf, texture, uniformArray } from "./shaderFunction.js";

const inputs = [uniformArray("$Grid", 2), texture("$Table", "2d_array", false)];
const glsl = scope(toMap, ...inputs.map((each) => onlyIf("CLIPMAP_HOLES", each)));

/** The anchor's place on the map (xy), and the cells in a world unit (zw). */
const grid = "$Grid[0]";
/** The anchor's cell over 4096 (xy), and the rest (zw). */
const anchor = "$Grid[1]";

/** Looks a world position up in a `HoleTable`. Exists only while the terrain has holes. */
export const isHole = onlyIf(
    "CLIPMAP_HOLES",
    glsl`
bool $At(vec3 point) {
    uvec2 cell = uvec2(ivec2(floor((clipmapToMap(point).xy - ${grid}.xy) * ${grid}.zw)) + ivec2(${anchor}.xy) * 4096 + ivec2(${anchor}.zw));
    uvec2 tile = (cell >> uvec2(3, 2)) & 0xffffffu;
    uint size = uint(textureSize($Table, 0).x);
    uint slot = ((tile.x * ${holeHash[0]}u) ^ (tile.y * ${holeHash[1]}u)) >> 8;
    uvec4 entry = uvec4(0);
    do {
        entry = uvec4(texelFetch($Table, ivec3(slot % size, (slot / size) % size, 0), 0));
        slot++;
    } while (entry.xy != tile && entry.z + entry.w > 0u);
    return (((entry.z | (entry.w << 16)) >> ((cell.y & 3u) * 8u + (cell.x & 7u))) & 1u) > 0u;
}`,
);
