import { holeHash } from "../core/edits/holeTable.js";
import { toMap } from "./generated/mapping.js";
import { onlyIf, texture, uniformArray, type IShaderFunction } from "./shaderFunction.js";

export const holeNames = { prefix: "clipmapHole", grid: "clipmapHoleGrid", table: "clipmapHoleTable" };

/** The anchor's place on the map (xy), and the cells in a world unit (zw). */
const grid = "$Grid[0]";
/** The anchor's cell over 4096 (xy), and the rest (zw). */
const anchor = "$Grid[1]";

/** Looks a world position up in a `HoleTable`. Exists only while the terrain has holes. */
export const isHole: IShaderFunction = onlyIf("CLIPMAP_HOLES", {
    name: "$At",
    needs: [
        toMap,
        ...[uniformArray("$Grid", 2), texture("$Table", "2d_array", false)].map((each) =>
            onlyIf("CLIPMAP_HOLES", each),
        ),
    ],
    glsl: `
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
    wgsl: `
fn $At(point: vec3f) -> bool {
    let cell = vec2u(vec2i(floor((clipmapToMap(point).xy - ${grid}.xy) * ${grid}.zw)) + vec2i(${anchor}.xy) * 4096 + vec2i(${anchor}.zw));
    let tile = (cell >> vec2u(3, 2)) & vec2u(0xffffff);
    let size = textureDimensions($Table).x;
    var slot = ((tile.x * ${holeHash[0]}u) ^ (tile.y * ${holeHash[1]}u)) >> 8;
    var entry = vec4u(0);
    loop {
        entry = vec4u(textureLoad($Table, vec2u(slot % size, (slot / size) % size), 0, 0));
        slot++;
        if (all(entry.xy == tile) || entry.z + entry.w == 0u) {
            break;
        }
    }
    return (((entry.z | (entry.w << 16)) >> ((cell.y & 3u) * 8u + (cell.x & 7u))) & 1u) > 0u;
}`,
});
