export * from "./core/index.js";
export type { IClipmapSource, ISpacing, SourceKind } from "./core/source.js";
export { CreateHeightsFromArray, type IArraySourceOptions } from "./sources/arraySource.js";
export {
    CreateHeightsFromFunction,
    CreateImageryFromFunction,
    type IFunctionSourceOptions,
} from "./sources/functionSources.js";
