/** @module babylon-clipmaps/core */
export { BakeDistanceField, type IBakeOptions } from "./distanceField/bake.js";
export type { IBakedShape } from "./distanceField/bakedShape.js";
export type { IDistanceHit } from "./distanceField/fieldReader.js";
export {
    GlobalDistanceField,
    type IDistanceFieldStats,
    type IGlobalDistanceFieldOptions,
} from "./distanceField/globalDistanceField.js";
export { CreateHeightsShape, type IHeightsShapeOptions } from "./distanceField/heightsShape.js";
export type { IDistanceInstance, IDistanceTransform } from "./distanceField/instance.js";
export { CreateBoxShape, CreateCapsuleShape, CreateSphereShape, type IDistanceShape } from "./distanceField/shapes.js";
export {
    ComputeLevel,
    ComputeMorphFactor,
    ComputeStackUV,
    ComputeUnwrappedUV,
    ComputeVertexMorph,
    type ILevelOptions,
    type Pair,
} from "./arithmetic.js";
