// GLSL's operators, functions and inputs that the subset has.
import { call, check, construct, convert, expectType, shapeOf, vectorOf, wrapped } from "./types.js";

const kinds = { sum: "+ - * / %", bits: "& | ^", shift: "<< >>", comparison: "< <= > >= == !=", logic: "&& ||" };
const kindOf = (operator) => Object.keys(kinds).find((kind) => kinds[kind].split(" ").includes(operator));
const below = { sum: ["sum"], comparison: ["sum"], logic: ["sum", "comparison"] };

/** WGSL refuses to rank most operators against each other. */
function join(left, operator, right, type) {
    const isRanked = (inner) => below[kindOf(operator)]?.includes(kindOf(inner));
    const [a, b] = [left, right].map((each) => (!each.isGroup && isRanked(each.operator) ? each.code : wrapped(each)));
    return { code: `${a} ${operator} ${b}`, type, operator, right };
}

export function operate(left, operator, right) {
    const [kind, a, b] = [kindOf(operator), shapeOf(left.type), shapeOf(right.type)];
    const refusal = `the subset has no ${left.type} ${operator} ${right.type}`;
    const size = Math.max(a.size, b.size);
    const type = vectorOf(a.scalar, size);
    check(kind && a.scalar && (a.scalar === b.scalar || kind === "shift"), refusal);
    check(/int$/.test(a.scalar) || !/%|bits|shift/.test(operator + kind), refusal);
    if (a.columns || b.columns) {
        check(operator === "*" && (a.columns ?? a.size) === b.size, refusal);
        return join(left, "*", right, a.columns && b.columns ? left.type : `vec${b.columns ?? a.size}`);
    } else if (kind === "comparison" || kind === "logic") {
        const each = join(left, operator, right, "bool");
        return size === 1 ? each : call(operator === "==" ? "all" : "any", [each], "bool");
    } else if (kind === "shift") {
        return join({ ...left, code: left.code.replace(/^\d+$/, "$&i") }, operator, convert(right, "uint", size), type);
    }
    const fill = (value) => (kind === "bits" ? convert(value, a.scalar, size) : value);
    return join(fill(left), operator, fill(right), type);
}

/** For a function of each component. WGSL wants all arguments as wide as the widest. */
function eachComponent(name, values) {
    const { scalar } = shapeOf(values[0].type);
    const size = Math.max(...values.map((each) => shapeOf(each.type).size));
    values.forEach((each) => each.type === scalar || expectType(each, vectorOf(scalar, size)));
    const filled = values.map((each) => convert(each, scalar, size));
    return call(name, filled, vectorOf(scalar, size));
}

/** WGSL takes an array's layer apart from the place in it, and a sampler beside each texture that it filters. */
function read(name, [texture, at, ...rest]) {
    let place = [at];
    if (texture.type === "sampler2DArray") {
        const [parts, layer] = [at.values?.slice(0, -1), at.values?.at(-1)];
        check(parts?.length && layer.type === "int", "read an array at vec3(uv, layer), with an int layer");
        const type = at.type.replace("3", "2");
        place = [parts[0].type === type ? parts[0] : construct(type, parts), layer];
    }
    const sampler = name === "textureLoad" ? [] : [{ code: `${texture.code}Sampler` }];
    check(name !== "textureSample" || rest.length === 0, "the subset has no bias");
    return call(name, [texture, ...sampler, ...place, ...rest], "vec4");
}

const xyOf = ({ code }) => ({ code: `${code}.xy` });

/** Functions that compare neighbouring pixels. */
export const derivative = /\b(dFd[xy]|fwidth|texture)\(/;

/** Each of `names` is GLSL's, and after a colon WGSL's, if that differs. */
function named(names, make) {
    return names.split(" ").map((pair) => {
        const [glsl, wgsl = glsl] = pair.split(":");
        return [glsl, { translate: (_, values) => make(wgsl, values), hasDerivatives: derivative.test(`${glsl}(`) }];
    });
}

export const builtins = new Map([
    ...named("abs acos asin ceil clamp cos cross degrees exp exp2 floor fract fwidth log log2 max min", eachComponent),
    ...named("normalize pow radians round sign sin smoothstep sqrt step tan trunc", eachComponent),
    ...named("dFdx:dpdx dFdy:dpdy inversesqrt:inverseSqrt", eachComponent),
    ...named("atan", (name, values) => eachComponent(values.length > 1 ? "atan2" : name, values)),
    ...named("mix", (name, [a, b, by]) => call(/^b/.test(by.type) ? "select" : name, [a, b, by], a.type)),
    ...named("distance dot length", (name, values) => call(name, values, "float")),
    ...named("equal:== lessThan:<", (operator, [a, b]) => join(a, operator, b, `bvec${shapeOf(a.type).size}`)),
    ...named("floatBitsToInt:bitcast<i32>", (name, [value]) => call(name, [expectType(value, "float")], "int")),
    ...named("intBitsToFloat:bitcast<f32>", (name, [value]) => call(name, [expectType(value, "int")], "float")),
    ...named("texelFetch:textureLoad texture:textureSample", read),
    ...named("textureLod:textureSampleLevel textureGrad:textureSampleGrad", read),
    ...named("textureSize:textureDimensions", (name, values) => call("vec2i", [xyOf(call(name, values))], "ivec2")),
    // Babylon's names for the stage's inputs. A pixel has only its w: WGSL counts x and y from another corner.
    ["gl_VertexID", { code: "i32(vertexInputs.vertexIndex)", type: "int" }],
    ["gl_InstanceID", { code: "i32(vertexInputs.instanceIndex)", type: "int" }],
    ["gl_FragCoord", { code: "fragmentInputs.position", type: "gl_FragCoord", fields: [{ name: "w", type: "float" }] }],
]);
