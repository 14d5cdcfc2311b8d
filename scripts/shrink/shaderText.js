import { packShader } from "./packShader.js";
import { nameAt } from "./shortNames.js";

const word = /(?<![\w$.])[A-Za-z_$][\w$]*/g;
// Capitals are left to Babylon's defines, and pairs of letters to the languages.
const shortName = (index) => nameAt(index % 26) + (Math.floor(index / 26) || "");

/** Keeps a gap only where its two sides would otherwise read as one word, number or operator. */
function closeUp(code) {
    const isWord = (sides) => /^[\w$.]{2}$/.test(sides);
    const isOperator = (sides) => /^(([-+&|<>])\2|[-+*/%&|^<>=!]=|\/[/*]|->)$/.test(sides);
    return code
        .replace(/(?<![\w$.])(\d+)\.(\d*?)0*(?![\w$])/g, (_, whole, part) => `${part && !+whole ? "" : whole}.${part}`)
        .replace(/\s+/g, (gap, at, all) => {
            const sides = all[at - 1] + all[at + gap.length];
            return isWord(sides) || isOperator(sides) ? " " : "";
        });
}

/**
 * Shortens the two texts of functions that scripts/shaders has translated: their parameters, variables, numbers and gaps.
 * The functions' own names stay. Anything else is given back as it is.
 */
export function minifyShader({ glsl, wgsl }) {
    const guard = /^(#ifdef \w+\n)([^#]*)(\n#endif)$/;
    if (guard.test(glsl) && guard.test(wgsl)) {
        const inner = minifyShader({ glsl: guard.exec(glsl)[2], wgsl: guard.exec(wgsl)[2] });
        const within = (code, body) => code.replace(guard, (_, start, __, end) => start + body + end);
        return { glsl: within(glsl, inner.glsl), wgsl: within(wgsl, inner.wgsl) };
    }
    if (!wgsl.startsWith("fn ") || /#|\/[/*]|\bstruct\b/.test(glsl + wgsl)) {
        return { glsl, wgsl };
    }
    const locals = new Set(wgsl.match(/(?<=\b(let|var) )\w+|\w+(?=: )/g));
    const others = `${glsl} ${wgsl}`.match(word).filter((name) => !locals.has(name));
    const candidates = Array.from({ length: locals.size + others.length }, (_, index) => shortName(index));
    const free = candidates.filter((name) => !others.includes(name));
    const names = new Map([...locals].map((name, index) => [name, free[index]]));
    const minify = (code) => closeUp(code.replace(word, (name) => names.get(name) ?? name));
    return { glsl: minify(glsl), wgsl: minify(wgsl) };
}

/**
 * Shortens the shaders of a module that scripts/shaders has generated.
 * @param unpacker the specifier by which the module can import `unpackShader`
 */
export function shortenShadersIn(module, unpacker) {
    const declaration = /\{\s*name: `([^`]*)`,\s*glsl: `([^`]*)`,\s*wgsl: `([^`]*)`,([^}]*)\}/g;
    const code = module.replace(/\s*needs: \[\],/g, "").replace(declaration, (_, ...[name, glsl, wgsl, others]) => {
        const short = { name, ...minifyShader({ glsl, wgsl }) };
        const packed = packShader(short);
        return packed
            ? `/* @__PURE__ */ unpackShader(${JSON.stringify(packed)}${others.trim() && `, {${others}}`})`
            : `${JSON.stringify(short).slice(0, -1)},${others}}`;
    });
    return code.includes("unpackShader(") ? `import { unpackShader } from "${unpacker}";\n${code}` : code;
}
