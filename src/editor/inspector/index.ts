export { ClipmapInspectorService, ShowClipmapInspector } from "./service.js";
