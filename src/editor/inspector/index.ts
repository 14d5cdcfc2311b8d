/** @module babylon-clipmaps/inspector */
export { ClipmapInspectorService, ShowClipmapInspector } from "./service.js";
