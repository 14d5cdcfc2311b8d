import { describe, expect, test } from "@jest/globals";
import { given, scope } from "../../../scripts/shaders/scope.js";
import { texture, uniformArray } from "../../../src/shaders/shaderFunction.js";

const outside = given(`
struct Pair { vec2 low; int count; };
uniform float gain;
float $Cost(float x);`);
const slope = scope()`float slope(float x) { return dFdx(x); }`;
const imports = [outside, slope, texture("flat2", "2d", true), texture("layers", "2d_array", true)];

/** The WGSL of some statements, on one line. */
function translated(statements) {
    const { wgsl } = scope(
        ...imports,
    )`float f(float x, int n, uint u, vec3 v, ivec2 at, mat3 m, Pair p) {${statements}}`;
    return wgsl.split("\n").slice(1, -1).join(" ").replaceAll("\t", "");
}

test.each([
    ["float", "x > 0.0 ? x : n < 0 ? 1.0 : gain", "select(select(uniforms.gain, 1.0, n < 0), x, x > 0.0)"],
    ["float", "x - (x - 1.0) * -(x + 2.0) / (x * x)", "x - (x - 1.0) * -(x + 2.0) / (x * x)"],
    ["float", "- -x", "-(-x)"],
    ["float", "(v + v).x + m[n].y", "(v + v).x + m[n].y"],
    ["float", "atan(x, 1.0) + atan(x)", "atan2(x, 1.0) + atan(x)"],
    ["vec3", "clamp(v, 0.0, x)", "clamp(v, vec3f(0.0), vec3f(x))"],
    ["vec3", "step(x, v)", "step(vec3f(x), v)"],
    ["vec3", "mix(v, -v, lessThan(v, v.zyx))", "select(v, -v, v < v.zyx)"],
    ["vec3", "vec3(at, u)", "vec3f(vec2f(at), f32(u))"],
    ["vec3", "vec3(n / 2)", "vec3f(f32(n / 2))"],
    ["vec2", "v * mat2x3(v, v)", "v * mat2x3f(v, v)"],
    ["ivec2", "textureSize(layers, 0).xy", "vec2i(textureDimensions(layers, 0).xy).xy"],
    ["int", "1 << n + 1", "1i << u32(n + 1)"],
    ["int", "n & 3 | n + 1 ^ n % 2", "(n & 3) | ((n + 1) ^ (n % 2))"],
    ["ivec2", "at >> n & 1", "(at >> vec2u(u32(n))) & vec2i(1)"],
    ["uint", "u >> 8", "u >> 8"],
    ["bool", "v == v.zyx || at != at.yx && n < 1", "all(v == v.zyx) || (any(at != at.yx) && n < 1)"],
    ["bvec2", "bvec2(x < 1.0, x > 2.0)", "vec2<bool>((x < 1.0), x > 2.0)"],
    ["vec4", "texture(flat2, v.xy)", "textureSample(flat2, flat2Sampler, v.xy)"],
    ["vec4", "textureLod(layers, vec3(v.xy, n), x)", "textureSampleLevel(layers, layersSampler, v.xy, n, x)"],
    ["vec4", "texelFetch(layers, ivec3(u, n, 2), 0)", "textureLoad(layers, vec2i(i32(u), n), 2, 0)"],
])("the %s %s", (type, glsl, wgsl) => {
    expect(translated(`${type} a = ${glsl};`)).toBe(`let a = ${wgsl};`);
});

test.each([
    ["float a = x; a++;", "var a = x; a += 1;"],
    ["n >>= p.count; v.y = x;", "var n = _n; var v = _v; n >>= u32(p.count); v.y = x;"],
    ["Pair a = Pair(v.xy, n); a.count += 1;", "var a = Pair(v.xy, n); a.count += 1;"],
    ["for (int a = 0; a < n; a++) { break; }", "for (var a = 0; a < n; a += 1) { break; }"],
    ["do { continue; } while (x > 0.0);", "loop { continue; continuing { break if !(x > 0.0); } }"],
    [
        "if (n < 0) { return x; } else if (n > 0) { return 1.0; } else {}",
        "if (n < 0) { return x; } else if (n > 0) { return 1.0; } else { }",
    ],
])("the statements %s", (glsl, wgsl) => {
    expect(translated(glsl)).toBe(wgsl);
});

test("a choice that is returned makes only one of its calls", () => {
    expect(scope(outside)`float f(float x) { return x > 0.0 ? $Cost(x) : 0.0; }`.wgsl).toContain(
        "if (x > 0.0) { chosen = $Cost(x); }",
    );
});

test.each([
    ["x = mod(x, 2.0);", "mod is neither in this scope nor in the subset"],
    ["x = x % 2.0;", "no float % float"],
    ["x = x * 2;", "no float * int"],
    ["float a = 1;", "`1` is int, but must be float"],
    ["x = $Cost(n);", "`n` is int, but must be float"],
    ["m = m + 1.0;", "no mat3 + float"],
    ["m = mat3(1.0);", "no mat3(float)"],
    ["vec2 a = vec2(v);", "no vec2(vec3)"],
    ["n = 010;", "no octal"],
    ["u = -u;", "cannot have - on uint"],
    ["v.xy = v.yx;", "cannot store to v.xy"],
    ["gain = x;", "cannot store to uniforms.gain"],
    ["x = v.w;", "vec3 has no .w"],
    ["x = gl_FragCoord.y;", "gl_FragCoord has no .y"],
    ["p = n > 0 ? p : p;", "cannot choose a Pair"],
    ["while (n-- > 0) {}", "-- must be a statement of its own"],
    ["x = n > 0 ? x = 1.0 : x;", "no assignment in an expression"],
    ["float target = x;", "the name target is taken"],
    ["float select = x;", "the name select is taken"],
    ["if (n > 0) { int x = 1; }", "x already stands for something else"],
    ["float gain = x;", "gain already stands for something else"],
    ["v.x++;", "write += 1"],
    ["discard;", "no discard_statement"],
    ["float a[2] = x;", "a cannot be a float[]"],
    ["float a;", "with its value"],
    ["if (n > 0) return x;", "needs braces"],
    ["switch (n) { default: break; }", "no switch_statement"],
    ["vec4 a = textureLod(layers, v, 0.0);", "with an int layer"],
    ["if (n > 0) { x = dFdx(x); }", "dFdx takes derivatives"],
    ["if (n > 0) { return x; } x = slope(x);", "slope takes derivatives"],
    ["x = n > 0 ? texture(flat2, v.xy).r : x;", "texture takes derivatives"],
])("%s is refused", (glsl, cause) => {
    expect(() => translated(glsl)).toThrow(cause);
});

test.each([
    ["float f(inout float x) { return x; }", "only a type and a name"],
    ["void f() {}", "f cannot be a void"],
    ["int f(int n) { return n; } float f(float x) { return x; }", "no overloads"],
    ["float global = 1.0;", "only functions and structures"],
])("%s is refused", (glsl, cause) => {
    expect(() => scope()`${glsl}`).toThrow(cause);
});

test.each(["return y;", "return x +;"])("an error in `%s` names its file and line", (statement) => {
    const define = () => scope()`/*a.glsl.ts:10*/
float f(float x) {
    // A remark.
    ${statement}
}`;
    expect(define).toThrow(/^a\.glsl\.ts:13: /);
});

describe("a function", () => {
    const state = uniformArray("$State", 2);

    test("needs the declarations whose names it uses, but for those that are given", () => {
        const glsl = scope(state, ...imports);
        const first = glsl`float $First() { return $State[0].x; }`;
        const other = scope()`float other() { return 1.0; }`;
        const second = glsl`float $Second() { return $Cost($First() + ${other}()); }`;
        expect(first.needs).toEqual([state]);
        expect(second).toMatchObject({ name: "$Second", needs: [first, other] });
    });

    test("calls one that is given under another prefix", () => {
        const first = scope(state)`float $First() { return $State[0].x; }`;
        const second = scope(given(first, "rings"))`float f() { return ringsFirst(); }`;
        expect(second).toMatchObject({ needs: [], wgsl: "fn f() -> f32 {\n\treturn ringsFirst();\n}" });
    });

    test("keeps its lines, and loses its comments", () => {
        const { glsl } = scope()`
int f() {
    // A remark.
    return 1;
}`;
        expect(glsl).toBe("int f() {\n\treturn 1;\n}");
    });
});
