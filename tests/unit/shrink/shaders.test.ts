import fs from "node:fs";
import { expect, test } from "@jest/globals";
import { packShader } from "../../../scripts/shrink/packShader.js";
import { minifyShader } from "../../../scripts/shrink/shaderText.js";
import { unpackShader } from "../../../scripts/shrink/unpackShader.js";

const declarations = fs
    .readdirSync("src/shaders", { recursive: true })
    .filter((file) => /generated.+\.ts$/.test(file))
    .map((file) => fs.readFileSync(`src/shaders/${file}`, "utf8"))
    .flatMap((module) => [...module.matchAll(/name: `(.*)`,\s*glsl: `([^`]*)`,\s*wgsl: `([^`]*)`/g)])
    .map(([, name, glsl, wgsl]) => ({ name, glsl, wgsl }));

const tokensOf = (code) =>
    code.match(
        /#.*\n?|(\d+\.\d*|\.\d+|\d+(?=e))(e[-+]?\d+)?|\.?[\w$]+|\+\+|--|&&|\|\||->|(<<|>>|[-+*/%&|^<>=!])=?|\S/g,
    );

test("a function loses its gaps and its own variables' names, and nothing else", () => {
    const glsl = "float f(vec2 level) {\n\tfloat x = level.x - -0.50;\n\treturn e * x + 10.0;\n}";
    const wgsl = "fn f(level: vec2f) -> f32 {\n\tlet x = level.x - -0.50;\n\treturn e * x + 10.0;\n}";
    expect(minifyShader({ glsl, wgsl })).toEqual({
        glsl: "float f(vec2 t){float s=t.x- -.5;return e*s+10.;}",
        wgsl: "fn f(t:vec2f)->f32{let s=t.x- -.5;return e*s+10.;}",
    });
});

test.each(["glsl", "wgsl"])("every shader has the same %s tokens, but for variables renamed one to one", (language) => {
    expect(declarations.length).toBeGreaterThan(100);
    for (const declaration of declarations) {
        const [before, after] = [declaration, minifyShader(declaration)].map((each) => tokensOf(each[language]));
        const isFloat = (token) => /^\d*\.\d*$/.test(token);
        const pairs = before.map((token, at) => [token, after[at]].map((each) => (isFloat(each) ? +each : each)));
        const renamed = new Map(pairs);
        const isLocal = (name) => new RegExp(`\\b(let|var) ${name}\\b|[( ]${name}: `).test(declaration.wgsl);
        expect(after).toHaveLength(before.length);
        expect(pairs.filter(([from, to]) => renamed.get(from) !== to || (from !== to && !isLocal(from)))).toEqual([]);
        expect([...renamed.values()].filter((to, at, all) => all.indexOf(to) < at)).toEqual([]);
    }
});

test("nearly every function is stored as one text, from which both come back", () => {
    const functions = declarations.filter(({ wgsl }) => wgsl.startsWith("fn "));
    const packed = functions
        .map((declaration) => ({ name: declaration.name, ...minifyShader(declaration) }))
        .map((short) => [short, packShader(short)])
        .filter(([, text]) => text);
    expect(packed.length).toBeGreaterThan(0.9 * functions.length);
    for (const [short, text] of packed) {
        expect(unpackShader(text)).toEqual({ ...short, wgsl: short.wgsl.replace(/\blet /g, "var ") });
    }
});
