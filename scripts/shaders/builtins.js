// GLSL's operators and functions that the subset has, each from values to a value.
import { call, check, construct, convert, expectType, matrixOf, shapeOf, vectorOf, wrapped } from "./types.js";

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
    const isWhole = [a, b].every(({ scalar }) => /int$/.test(scalar));
    check(kind && a.scalar && (a.scalar === b.scalar || kind === "shift"), refusal);
    check(isWhole || !/%|bits|shift/.test(operator + kind), refusal);
    if (a.columns || b.columns) {
        check(operator === "*" && (a.size === 1 || b.size === 1 || (a.columns ?? a.size) === b.size), refusal);
        const product = a.columns && b.columns ? matrixOf(b.columns, a.size) : `vec${b.columns ?? a.size}`;
        return join(left, "*", right, a.size === 1 ? right.type : b.size === 1 ? left.type : product);
    }
    const size = Math.max(a.size, b.size);
    const type = vectorOf(a.scalar, size);
    if (kind === "comparison" || kind === "logic") {
        check(a.size === b.size && (size === 1 || /[=!]=/.test(operator)), refusal);
        const each = join(left, operator, right, "bool");
        return size === 1 ? each : call(operator === "==" ? "all" : "any", [each], "bool");
    }
    check(a.size === b.size || b.size === 1 || (a.size === 1 && kind !== "shift"), refusal);
    if (kind === "shift") {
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

const compare = (operator) => (a, b) => join(a, operator, expectType(b, a.type), `bvec${shapeOf(a.type).size}`);
const bitcast = (from, to, wgsl) => (value) => call(`bitcast<${wgsl}>`, [expectType(value, from)], to);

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

/** Each of `names` is GLSL's, and after a colon WGSL's, if that differs. */
function named(names, translate) {
    const pairs = names.split(" ").map((name) => name.split(":"));
    return Object.fromEntries(pairs.map(([glsl, wgsl = glsl]) => [glsl, (...values) => translate(wgsl, values)]));
}

export const builtins = {
    __proto__: null,
    ...named("abs acos asin ceil clamp cos cross degrees exp exp2 floor fract fwidth log log2 max min", eachComponent),
    ...named("normalize pow radians round sign sin smoothstep sqrt step tan trunc", eachComponent),
    ...named("dFdx:dpdx dFdy:dpdy inversesqrt:inverseSqrt", eachComponent),
    ...named("distance dot length", (name, values) => call(name, values, "float")),
    ...named("all any", (name, values) => call(name, values, "bool")),
    ...named("texelFetch:textureLoad texture:textureSample", read),
    ...named("textureLod:textureSampleLevel textureGrad:textureSampleGrad", read),
    atan: (...values) => eachComponent(values.length > 1 ? "atan2" : "atan", values),
    mix: (a, b, by) => call(/^b/.test(by.type) ? "select" : "mix", [a, expectType(b, a.type), by], a.type),
    equal: compare("=="),
    lessThan: compare("<"),
    floatBitsToInt: bitcast("float", "int", "i32"),
    intBitsToFloat: bitcast("int", "float", "f32"),
    // Only the width and the height.
    textureSize: (texture, mip) => ({
        code: `vec2i(textureDimensions(${texture.code}, ${mip.code}).xy)`,
        type: "ivec2",
    }),
};

/** Babylon's names for the stage's inputs. Only a pixel's depths are there: its x and y are counted from another corner. */
export const inputs = {
    __proto__: null,
    gl_VertexID: { code: "i32(vertexInputs.vertexIndex)", type: "int" },
    gl_InstanceID: { code: "i32(vertexInputs.instanceIndex)", type: "int" },
    gl_FragCoord: { code: "fragmentInputs.position", type: "gl_FragCoord", fields: { z: "float", w: "float" } },
};
