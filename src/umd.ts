import "./blocks/index.js";
import { blockClasses } from "./blocks/clipmapBlock.js";

export { InstallEditorBlocks } from "./editor/index.js";
export * from "./index.js";

// The code that the editor generates says `new BABYLON.ClipmapLevelBlock(…)`.
Object.assign(Reflect.get(globalThis, "BABYLON") ?? {}, Object.fromEntries(blockClasses));
