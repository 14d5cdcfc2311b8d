export { buildAtlas } from "../../../core/impostor/atlas.js";
