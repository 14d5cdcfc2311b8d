import { prefixes, type IDisplacementCode } from "./displacement.js";
import { drawnTriangle } from "./generated/drawnTriangle.js";
import { sampleHeight } from "./generated/heights.js";
import { levelAxesAt, toWorld } from "./generated/mapping.js";
import { ringLayoutState } from "./generated/rings.js";
import { finestRing, instanceMatrix, isDrawn } from "./generated/scatter.js";
import { scatterNames } from "./scatter.js";
import { declarer, shapeUniform, type Substitutes } from "./shaderFunction.js";

const { rings, heights, scatter } = prefixes;

export function scatterCode(isWgsl: boolean, substitutes?: Substitutes): IDisplacementCode {
    const declare = declarer(isWgsl, substitutes);
    const { state, fades, stack, pyramid } = scatterNames.heights;
    const columns = [0, 1, 2, 3].map((column) => `${isWgsl ? "vertexInputs." : ""}world${column}`);
    return {
        uniforms: [scatterNames.state, ...Object.values(scatterNames.rings), state, fades, shapeUniform],
        samplers: [stack, pyramid],
        vertex: {
            declarations:
                declare(heights, [sampleHeight, finestRing]) +
                declare(rings, [ringLayoutState, drawnTriangle, toWorld, levelAxesAt, isDrawn]) +
                declare(scatter, [instanceMatrix]),
            matrix: `${scatter}Matrix(${columns.join(", ")})`,
        },
    };
}
