// Turns functions and structures in a subset of GLSL into WGSL, and refuses all else. docs/setup.md has the subset.
import { parse } from "@shaderfrog/glsl-parser/index.js";
import { textOf } from "./expressions.js";
import { checkName, translateFunction, variablesOf } from "./statements.js";
import { check, spell } from "./types.js";

// GLSL has no `$` in names.
const parseAll = (glsl) => parse(glsl.replaceAll("$", "DOLLAR_"), { quiet: true, includeLocation: true }).program;
const restore = (text) => text.replaceAll("DOLLAR_", "$");

/** The names that a statement at the top declares, each with its `type`, and its `code` or its `parameters` and `fields`. */
function symbolsOf(node) {
    const declared = node.prototype ?? node.declaration ?? node;
    const { header, parameters = [], specified_type: specified } = declared;
    const struct = specified?.specifier.specifier;
    if (header) {
        const taken = parameters.map(({ identifier, specifier, qualifier, quantifier }) => {
            check(!quantifier && qualifier.length === 0, "a parameter is only a type and a name");
            return { name: textOf(identifier), type: textOf(specifier) };
        });
        return [{ name: textOf(header.name), type: textOf(header.returnType), parameters: taken }];
    } else if (struct?.type === "struct") {
        const [name, fields] = [textOf(struct.typeName), struct.declarations.flatMap(symbolsOf)];
        return [{ name, type: name, parameters: fields, fields }];
    }
    return variablesOf(declared);
}

export const declaredIn = (glsl) => parseAll(glsl).flatMap(symbolsOf);

/** `findOutside` gives the symbol of a name that is declared elsewhere, and `placeOf` says where a line is. */
export function translate(glsl, findOutside, placeOf) {
    let line = 1;
    const visit = (node) => (line = node.location?.start.line ?? line);
    const symbols = [];
    const find = (name) => symbols.find((each) => each.name === name) ?? findOutside(name);
    try {
        const wgsl = parseAll(glsl).map((node) => {
            visit(node);
            const [symbol] = symbolsOf(node);
            check(node.type === "function" || symbol?.fields, "only functions and structures are translated");
            check(!symbols.some(({ name }) => name === symbol.name), "WGSL has no overloads");
            [symbol, ...symbol.parameters].forEach(checkName);
            symbols.push(symbol);
            const members = symbol.fields?.map(({ name, type }) => `\t${name}: ${spell(type)},\n`).join("");
            return members ? `struct ${symbol.name} {\n${members}}` : translateFunction(node, symbol, find, visit);
        });
        return { name: restore(symbols.at(-1).name), wgsl: restore(wgsl.join("\n")), symbols };
    } catch (error) {
        throw new Error(`${placeOf(visit(error))}: ${restore(error.message)}`, { cause: error });
    }
}
