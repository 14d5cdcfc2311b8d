import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { toMap } from "../shaders/generated/mapping.js";
import type { BlockCode } from "./blockCode.js";

/** For the terrain blocks' positions on a planet, the place and height that each was last made from. */
export const knownPlaces = new WeakMap<NodeMaterialConnectionPoint, string>();

/** An expression for the place on the map and the height of a world position. On a planet it is costly to find again. */
export function onMap(code: BlockCode, position: NodeMaterialConnectionPoint): string {
    const known = code.shape && knownPlaces.get(position.connectedPoint!);
    return known ?? code.call(toMap, `${code.expression(position)}.xyz`);
}
