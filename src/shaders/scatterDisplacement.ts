import { prefixes, type IDisplacementCode } from "./displacement.js";
import { levelAxesAt, toWorld } from "./generated/mapping.js";
import { instanceMatrix, instanceRandom, instanceWindow, isFadedOut, readInstance } from "./generated/scatter.js";
import { scatterNames } from "./scatter.js";
import { declarer, shapeUniform, type Substitutes } from "./shaderFunction.js";

const { rings, scatter } = prefixes;

/** Places a vertex by its instance, and cuts away the pixels that a fade leaves to another level. */
export function instanceCode(isWgsl: boolean, substitutes?: Substitutes): IDisplacementCode {
    const declare = declarer(isWgsl, substitutes);
    const [matrix, vec3] = isWgsl ? ["var", "vec3f"] : ["mat4", "vec3"];
    const varying = `varying ${isWgsl ? "vClipmapInstance: vec3f" : "vec3 vClipmapInstance"};\n`;
    const [output, input] = isWgsl ? ["vertexOutputs.", "fragmentInputs."] : ["", ""];
    const passed = `${vec3}(clipmapInstanceWindow(clipmapInstance), clipmapInstanceRandom(clipmapInstance))`;
    return {
        uniforms: [scatterNames.state, scatterNames.rings.frame, shapeUniform],
        samplers: [scatterNames.places, scatterNames.turns, scatterNames.feet],
        vertex: {
            declarations:
                varying +
                declare(rings, [toWorld, levelAxesAt]) +
                declare(scatter, [readInstance, instanceMatrix, instanceRandom, instanceWindow]),
            statements: `
                ${matrix} clipmapInstance = ${scatter}Instance();
                ${matrix} clipmapWorld = clipmapInstanceMatrix(clipmapInstance);
                ${output}vClipmapInstance = ${passed};\n`,
            matrix: "clipmapWorld",
            traits: `${isWgsl ? "vec2f" : "vec2"}(${output}vClipmapInstance.z, ${output}vClipmapInstance.y - ${output}vClipmapInstance.x)`,
        },
        fragment: {
            declarations: varying + declarer(isWgsl)(scatter, [isFadedOut]),
            statements: `if (clipmapIsFadedOut(${input}vClipmapInstance.xy)) { discard; }\n`,
        },
    };
}
