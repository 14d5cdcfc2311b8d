export type { IClipmapSource, ISpacing, SourceKind } from "./core/source.js";
