/** @module babylon-clipmaps */
export * from "./core/index.js";
export type { IGeoreference, IProjection } from "./core/georeference.js";
export type { IClipmapSource, ISpacing, SourceKind } from "./core/source.js";
export { CreateHeightsFromArray, type IArraySourceOptions } from "./sources/arraySource.js";
export { BakeDistanceFieldAsync, type IAsyncBakeOptions } from "./sources/bake/bakeAsync.js";
export { CreateDetailedHeights, type IDetailOptions } from "./sources/detail/detailedHeights.js";
export {
    CreateHeightsFromFunction,
    CreateImageryFromFunction,
    type IFunctionSource,
    type IFunctionSourceOptions,
} from "./sources/functionSources.js";
export { CreateMosaic } from "./sources/mosaic/mosaic.js";
export { CreateNoiseHeights, type INoiseOptions } from "./sources/noise/noiseHeights.js";
export {
    CreatePlanetHeightsFromFunction,
    CreatePlanetImageryFromFunction,
    type IPlanetFunctionSource,
    type IPlanetHeightsOptions,
    type IPlanetImageryOptions,
    type IPlanetSourceBox,
} from "./sources/planet/planetFunction.js";
export { CreatePlanetNoiseHeights, type IPlanetNoiseOptions } from "./sources/planet/planetNoise.js";
export type { PlanetRadius } from "./sources/planet/radius.js";
export { OpenDataMapAsync, OpenHeightsAsync, OpenImageryAsync } from "./sources/open.js";
export type { ISourceRectangle } from "./sources/rectangle.js";
export type { IFileSource, IOpenHeightsOptions, IOpenImageryOptions } from "./sources/openOptions.js";
export {
    CreateSourceFromTiles,
    type ITileRequest,
    type ITileSource,
    type ITileSourceOptions,
} from "./sources/tiles/userTiles.js";
export type {
    IOpenVectorsOptions,
    IVectorFeature,
    IVectorStyle,
    VectorColor,
    VectorStyling,
    VectorWidth,
} from "./sources/vectors/vectorOptions.js";
export { OpenVectorsAsync } from "./terrain/vectors/openVectors.js";
export type { IPickVectorsOptions, IVectorSource, VectorPickPoint } from "./terrain/vectors/vectorTypes.js";
export * from "./blocks/index.js";
export { LoadGraphAsync } from "./terrain/loadGraph.js";
export { ClipmapManager, type IClipmapManagerStats, type IClipmapStats } from "./runtime/clipmapManager.js";
export type { IClipmapBudget } from "./runtime/frameBudget.js";
export type { Focus } from "./runtime/focus.js";
export { TextureClipmap, type ITextureClipmapOptions } from "./runtime/textureClipmap.js";
export type { ClipmapGround, IClipmapGroundOptions } from "./terrain/clipmapGround.js";
export type { IAtmosphere } from "./terrain/planet/atmosphere/addon.js";
export { PlanetAtmosphere, type IPlanetAtmosphereOptions } from "./terrain/planet/atmosphere/planetAtmosphere.js";
export { ClipmapPlanet, type IClipmapPlanetOptions } from "./terrain/planet/clipmapPlanet.js";
export type { PlanetBrush } from "./terrain/planet/planetBrush.js";
export type { PlanetSplinePoint } from "./terrain/planet/planetSplinePoint.js";
export { ClipmapTerrain, type IClipmapTerrainOptions } from "./terrain/clipmapTerrain.js";
export type { IOverlayOptions, TerrainOverlay } from "./terrain/overlays/terrainOverlay.js";
export type { IClipmapTerrainStats } from "./terrain/terrainViews.js";
export type { TerrainDebugView } from "./terrain/terrainMaterials.js";
export type { IGroundBounds } from "./terrain/framing/survey.js";
export type { IMeshSize, ITerrainMeshOptions, PlanetMeshOptions } from "./terrain/mesh/meshOptions.js";
export type { ITerrainRetention } from "./terrain/surface/retention.js";
export type { ITerrainBrush, ITerrainRectangle } from "./terrain/surface/stamps.js";
export type { ILoadEditsOptions, TerrainEdits } from "./terrain/surface/terrainEdits.js";
export type { ISplineOptions, ISplinePoint, TerrainSpline } from "./terrain/surface/terrainSpline.js";
export type { ILayerRule } from "./core/layers/rules.js";
export type { ILayerBitmap, ILayerImages, LayerImage } from "./terrain/layers/layerImages.js";
export type { ISplatMap, ITerrainLayer, ITerrainLayersOptions } from "./terrain/layers/layerOptions.js";
export { TerrainLayers } from "./terrain/layers/terrainLayers.js";
export { GroundFollower, type IGroundFollowerOptions } from "./terrain/follower/groundFollower.js";
export { TerrainColliders, type ITerrainCollidersOptions } from "./terrain/physics/terrainColliders.js";
export type { ColliderTarget } from "./terrain/physics/colliderTarget.js";
export type { IScatterRules } from "./core/scatter/rules.js";
export type { IScatterInstance } from "./terrain/scatter/instances.js";
export {
    TerrainScatter,
    type IScatterAvoidance,
    type ITerrainScatterOptions,
    type ITerrainScatterStats,
} from "./terrain/scatter/terrainScatter.js";
export type { IScatterCollider } from "./terrain/scatter/touch/collider.js";
export type { IScatterHit } from "./terrain/scatter/touch/hit.js";
export type { IScatterPlacement } from "./terrain/scatter/touch/instanceEdits.js";
export type { IScatterOptions } from "./terrain/scatter/scatterOptions.js";
export type { IScatterModelOptions } from "./terrain/scatter/levels.js";
export { KeepGltfLods } from "./terrain/scatter/gltfLods.js";
export type { IImpostorOptions } from "./terrain/scatter/impostor/impostor.js";
export type { IScatterLookOptions } from "./terrain/scatter/looks/scatterLooks.js";
export type { IScatterWind } from "./terrain/scatter/looks/wind.js";
export type { IScatterLod } from "./terrain/scatter/model.js";
export type { DistanceFieldTarget } from "./runtime/distanceField/fieldTargets.js";
export {
    GlobalDistanceFieldTexture,
    type IDistanceFieldTextureStats,
    type IGlobalDistanceFieldTextureOptions,
} from "./runtime/distanceField/globalDistanceFieldTexture.js";
export { CreateCaveGenerator, type ICaveGeneratorOptions } from "./runtime/voxel/caveGenerator.js";
export type { IVoxelShaderGenerator, VoxelFunction, VoxelVector } from "./runtime/voxel/generator.js";
export type { IVoxelPlacement, IVoxelShape, IVoxelShapeOptions } from "./runtime/voxel/shapes.js";
export {
    VoxelClipmap,
    type IVoxelClipmapOptions,
    type IVoxelClipmapStats,
    type IVoxelSlab,
} from "./runtime/voxel/voxelClipmap.js";
