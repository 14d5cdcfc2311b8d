// What src/shaders/scope.d.ts declares. It runs only while the shaders are built.
import { derivative } from "./builtins.js";
import { declaredIn, translate } from "./declarations.js";

const hasDerivatives = ({ glsl, needs = [] }) => derivative.test(glsl) || needs.some(hasDerivatives);

export function given(declaration, prefix = "$") {
    const glsl = (declaration.glsl ?? declaration).replaceAll("$", () => prefix);
    return { glsl, needs: declaration.needs, isGiven: true };
}

export function scope(...imports) {
    const names = new Map();
    const add = (declaration) => {
        for (const symbol of (declaration.symbols ??= declaredIn(declaration.glsl))) {
            names.set(symbol.name, { ...symbol, declaration, hasDerivatives: hasDerivatives(declaration) });
        }
        return declaration;
    };
    imports.forEach(add);

    return (strings, ...values) => {
        const text = String.raw(strings, ...values.map((each) => (each.glsl ? add(each).name : each)));
        const source = text.replace(/\/\/.*|\/\*[^]*?\*\//g, (comment) => comment.replace(/[^\n]/g, ""));
        const [, file = "GLSL", firstLine = 1] = /^\/\*(.+?):(\d+)\*\//.exec(text) ?? [];
        const used = new Set();
        const find = (name) => {
            used.add(names.get(name)?.declaration);
            return names.get(name);
        };
        const { name, wgsl, symbols } = translate(source, find, (line) => `${file}:${+firstLine + line - 1}`);
        const glsl = source.replace(/\s+$/gm, "").trim().replaceAll("    ", "\t");
        return add({ name, glsl, wgsl, symbols, needs: [...used].filter((each) => each && !each.isGiven) });
    };
}
