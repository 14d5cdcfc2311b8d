/** @module babylon-clipmaps/editor */
export { InstallEditorBlocks } from "./install.js";
