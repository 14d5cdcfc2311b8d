export { growTree, growTuft } from "./growTree.js";
export { treeKinds, type TreeName } from "./kinds.js";
export { paintBark, paintGrass, paintLeaves } from "./treeImages.js";
export { createTree, createTuft } from "./treeMeshes.js";
