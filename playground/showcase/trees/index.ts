export { growTree } from "./growTree.js";
export { paintBark, paintLeaves } from "./treeImages.js";
export { createTree } from "./treeMeshes.js";
