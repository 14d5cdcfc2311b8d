// A card that faces the light would shade half of one that faces the eye. So both take each pixel at its baked depth.
import type { IShaderStage } from "../../../shaders/displacement.js";
import { atEnd, clipPosition, constant, either, passed, pixelPosition, varying } from "../looks/shaderText.js";

/** The share of the range of depths by which a caster is set back. Two views differ on a leaf's place by about as much. */
const setBack = 0.025;

const reversed = "defined(USE_REVERSE_DEPTHBUFFER)";
const mainFunction = /void main\(|@(?:vertex|fragment)\s+fn main\(/;

/** For a stage of Babylon's shadow map shader. */
export function castAtDepth(source: string, host: IShaderStage): string {
    const { isWgsl } = host;
    /** What a depth of 1 adds to a pixel's z in clip space, to its z in the depth buffer, and to its nearness to the light. */
    const steps = `${passed(host)}vClipmapSteps`;
    const [head, main] = splitAtMain(source);
    const declared = head + varying(isWgsl, 3, "vClipmapSteps");
    if (host.stage === "vertex") {
        const [at, by] = [clipPosition(isWgsl), "clipmapStep"];
        const inBuffer = `(${by}.z - ${by}.w * ${at}.z / ${at}.w) / ${at}.w`;
        const write = (scale: string): string => `${steps} = vec3(${by}.z, ${scale} * ${inBuffer}, clipmapCard[2].w);`;
        const step = constant(isWgsl, "vec4", by, `${isWgsl ? "scene." : ""}viewProjection * clipmapCard[3]`);
        return declared + atEnd(main, step + either("defined(IS_NDC_HALF_ZRANGE)", write("1.0"), write("0.5")));
    }
    const depth = `(clipmapRelief.w - ${setBack})`;
    const perDepth = `${depth} / ${isWgsl ? "uniforms." : ""}depthValuesSM.y`;
    const moved = main
        .replace(
            /[\w.]*\bvDepthMetricSM/g,
            (found) => `(${found} ${either(reversed, "-", "+")} ${steps}.x * ${perDepth})`,
        )
        .replace(/[\w.]*\bzSM/g, (found) => `(${found} + ${steps}.x * ${depth})`)
        .replace(/length\([\w.]*vPositionWSM[^)]*\)/g, (found) => `(${found} - ${steps}.z * ${depth})`);
    const target = isWgsl ? "fragmentOutputs.fragDepth" : "gl_FragDepth";
    const write = `${target} = clamp(${pixelPosition(isWgsl)}.z + ${steps}.y * ${depth}, 0.0, 1.0);`;
    // Where Babylon clamps depths, it writes them itself, later.
    return declared + moved.replace(/(?:float|var) depthSM/, (found) => `${write}\n${found}`);
}

/** For a material's fragment stage. `offset` leads from a pixel on the card to the leaf that it shows. */
export function receiveAtDepth(source: string, { isWgsl }: IShaderStage, offset: string): string {
    const place = /([\w.]*vPositionFromLight(\d+)(\[index\d+\])?),([\w.]*vDepthMetric\d+(?:\[index\d+\])?)/g;
    return source
        .replace(place, (_, position, light, cascade = "", metric) => {
            const plain = `${isWgsl ? "uniforms." : ""}lightMatrix${light}`;
            const matrix =
                isWgsl && cascade
                    ? either(`defined(SHADOWCSMUBO${light})`, `cascades${light}.lightMatrix`, plain)
                    : plain;
            const step = `(${matrix}${cascade} * vec4(${offset}, 0.0))`;
            return `${position} + ${step}, ${metric} ${either(reversed, "-", "+")} ${step}.z / light${light}.depthValues.y`;
        })
        .replace(/computeShadow\w*Cube\([\w.]*vPositionW/g, (found) => `${found} + ${offset}`);
}

function splitAtMain(source: string): [head: string, main: string] {
    const at = source.search(mainFunction);
    return [source.slice(0, at), source.slice(at)];
}
