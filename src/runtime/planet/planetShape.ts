import { levelAxes, worldToMap } from "../../shaders/planet/generated/ellipsoid.js";
import { alongCube, flatten, lonLat, overSea, seaDepth } from "../../shaders/planet/generated/forBlocks.js";
import * as substitutes from "../../shaders/planet/generated/substitutes.js";
import type { IShape, IShapeCode } from "../shape.js";
import { CubeCharts } from "./cubeCharts.js";
import { PlanetNodeMapping } from "./planetNodeMapping.js";

let code: IShapeCode | undefined;

export function createPlanetShape(): IShape {
    code ??= {
        substitutes: new Map([worldToMap, ...Object.values(substitutes)].map((each) => [each.name, each])),
        functions: { alongCube, flatten, levelAxes, lonLat, overSea, seaDepth },
    };
    const shape: IShape = {
        code,
        drawn: -1,
        createMapping: (source, scene, node) => new PlanetNodeMapping(source, scene, node),
        createCharts: (options) => new CubeCharts(shape, options),
    };
    return shape;
}
