// Babylon's playground has the materials library on its global, so scripts here get it too.
import * as materials from "@babylonjs/materials";

Object.assign(Reflect.get(globalThis, "BABYLON"), materials);
