import { prefixes } from "./displacement.js";
import { drawnTriangle } from "./generated/drawnTriangle.js";
import { sampleHeight } from "./generated/heights.js";
import { ringLayoutState } from "./generated/rings.js";
import { findFoot, finestRing, isDrawn, pageCorner } from "./generated/scatter.js";
import { scatterIndex, scatterNames } from "./scatter.js";
import { declarer, shapeUniform, withPrefix, type Substitutes } from "./shaderFunction.js";

const { rings, heights, scatter } = prefixes;
const { state, fades, stack, pyramid } = scatterNames.heights;

export const feetUniforms = [scatterNames.state, ...Object.values(scatterNames.rings), state, fades, shapeUniform];
export const feetSamplers = [scatterNames.places, stack, pyramid];

/** The shader that finds the drawn ground under the instances of some pages, a pixel for each. */
export function feetSources(
    isWgsl: boolean,
    substitutes?: Substitutes,
): Record<`${"vertex" | "fragment"}Source`, string> {
    const declare = declarer(isWgsl, substitutes);
    const varying = `varying ${isWgsl ? "vCorner: vec3f" : "vec3 vCorner"};\n`;
    const onScreen = `(2.0 * corner.xy / $State[${scatterIndex.reach}].w - 1.0, 0.0, 1.0)`;
    const vertex = isWgsl
        ? `@vertex fn main(input: VertexInputs) -> FragmentInputs {
            let corner = $PageCorner();
            vertexOutputs.vCorner = corner;
            vertexOutputs.position = vec4f${onScreen};\n}`
        : `void main() {
            vec3 corner = $PageCorner();
            vCorner = corner;
            gl_Position = vec4${onScreen};\n}`;
    const fragment = isWgsl
        ? `@fragment fn main(input: FragmentInputs) -> FragmentOutputs {
            fragmentOutputs.color = $Foot(fragmentInputs.vCorner);\n}`
        : `void main() {
            gl_FragColor = $Foot(vCorner);\n}`;
    return {
        vertexSource: varying + declarer(isWgsl)(scatter, [pageCorner]) + withPrefix(vertex, scatter, isWgsl),
        fragmentSource:
            varying +
            declare(heights, [sampleHeight, finestRing]) +
            declare(rings, [ringLayoutState, drawnTriangle, isDrawn]) +
            declare(scatter, [findFoot]) +
            withPrefix(fragment, scatter, isWgsl),
    };
}
