import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";

const byName = ". Rename it to pick a clipmap";

const tooltips: Record<string, string> = {
    ClipmapLevelBlock: "The finest level whose window covers a point",
    ClipmapStackUVBlock: "Where a point lies in one level's layer of the stack",
    ClipmapMorphFactorBlock: "How far a vertex has turned into the next ring's, from 0 to 1",
    ClipmapVertexMorphBlock: "Slides a grid's odd vertices onto their even neighbours",
    ClipmapContourBlock: "Lines of a value at an interval, of a constant width on screen",
    ClipmapInfoBlock: `A clipmap's live center, ratio, depth, margin and wrap${byName}`,
    ClipmapFetchBlock: `Reads one level of a clipmap${byName}`,
    ClipmapTextureBlock: `Samples a clipmap as one huge texture${byName}`,
    ClipmapRingBlock: "The terrain's vertex and its ring, in cells",
    ClipmapRingPositionBlock: "Turns a ring's cells into uv and a world position",
    ClipmapTerrainBlock:
        "The terrain's world position, normal, up, uv, height and level, and a planet's longitude and latitude",
    ClipmapCacheBlock: "Works out what feeds it once a texel of the terrain, not once a pixel",
    TerrainLayerWeightsBlock: "Chooses the terrain's layers by paint, splat maps, height and slope",
    TerrainLayerBlendBlock: "The albedo, normal and roughness of up to four of the terrain's layers",
    ScatterInstanceBlock: "The world matrix, random value and fade of a scatter's instance",
    VoxelSampleBlock: `A voxel clipmap's value and gradient at a point${byName}`,
    VoxelRayMarchBlock: `The first surface along a ray through a voxel clipmap${byName}`,
    DistanceFieldSampleBlock: "The distance to the nearest surface, and its gradient",
    DistanceFieldTraceBlock: "The first surface along a ray through a distance field",
    DistanceFieldShadowBlock: "A soft shadow from a distance field",
    DistanceFieldOcclusionBlock: "Ambient occlusion from a distance field",
};

/** What the palette says of a block. One that is not listed above is described by its outputs. */
export function tooltipOf(block: NodeMaterialBlock): string {
    return tooltips[block.getClassName()] ?? `Outputs ${block.outputs.map(({ name }) => name).join(", ")}`;
}
