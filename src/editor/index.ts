export { InstallEditorBlocks } from "./install.js";
