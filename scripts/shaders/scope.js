// What src/shaders/scope.d.ts declares. It runs only while the shaders are built.
import { derivative } from "./expressions.js";
import { declaredIn, translate } from "./translate.js";

export const isDeclaration = (value) => typeof value?.glsl === "string";

const hasDerivatives = ({ glsl, needs = [] }) => derivative.test(glsl) || needs.some(hasDerivatives);
const known = new WeakMap();

export function given(declaration, prefix = "$") {
    const glsl = (declaration.glsl ?? declaration).replaceAll("$", () => prefix);
    return { glsl, needs: declaration.needs, isGiven: true };
}

export function scope(...imports) {
    const names = new Map();
    const add = (declaration) => {
        known.set(declaration, known.get(declaration) ?? declaredIn(declaration.glsl));
        for (const symbol of known.get(declaration)) {
            names.set(symbol.name, { ...symbol, declaration, hasDerivatives: hasDerivatives(declaration) });
        }
    };
    imports.forEach(add);

    return (strings, ...values) => {
        values.filter(isDeclaration).forEach(add);
        const text = String.raw(strings, ...values.map((each) => each.name ?? each));
        const [, file = "GLSL", firstLine = 1] = /^\/\*(.+):(\d+)\*\//.exec(text) ?? [];
        const source = text.replace(/\/\/.*|\/\*[^]*?\*\//g, (comment) => comment.replace(/[^\n]/g, ""));
        const needs = new Set();
        try {
            const { name, wgsl, symbols } = translate(source, (name) => {
                const symbol = names.get(name);
                needs.add(symbol?.declaration);
                return symbol;
            });
            const glsl = source.replace(/\s+$/gm, "").trim().replaceAll("    ", "\t");
            const declaration = { name, needs: [...needs].filter((each) => each && !each.isGiven), glsl, wgsl };
            known.set(declaration, symbols);
            add(declaration);
            return declaration;
        } catch (error) {
            throw new Error(`${file}:${+firstLine + error.line - 1}: ${error.message}`, { cause: error });
        }
    };
}
