// Turns functions and structures in a subset of GLSL into WGSL, and refuses all else. docs/architecture.md has the subset.
import { parse } from "@shaderfrog/glsl-parser/index.js";
import { builtins, operate } from "./builtins.js";
import { textOf, translateExpression } from "./expressions.js";
import { check, expectType, reserved, spell } from "./types.js";

// GLSL has no `$` in names.
const dollar = "DOLLAR_";
const parseAll = (glsl) => parse(glsl.replaceAll("$", dollar), { quiet: true, includeLocation: true }).program;
const restore = (text) => text.replaceAll(dollar, "$");
const typeOf = (specifier) => textOf(specifier).replace(/^mat(\d)x\1$/, "mat$1");

/** The names that a statement at the top declares, each with its WGSL `code`, its `type`, and any `parameters` or `fields`. */
function symbolsOf(node) {
    const declared = node.prototype ?? node.declaration ?? node;
    const { header, parameters = [], specified_type: specified, declarations = [] } = declared;
    if (header) {
        const taken = parameters.map(({ identifier, specifier, qualifier, quantifier }) => {
            check(!quantifier && /^(inout)?$/.test(textOf(qualifier)), "a parameter can be inout, but nothing else");
            return { name: textOf(identifier), type: typeOf(specifier), isInout: qualifier.length > 0 };
        });
        return [{ name: textOf(header.name), type: typeOf(header.returnType), parameters: taken }];
    }
    const struct = specified?.specifier.specifier;
    if (struct?.type === "struct") {
        const [name, members] = [textOf(struct.typeName), struct.declarations.flatMap(symbolsOf)];
        const fields = Object.fromEntries(members.map((each) => [each.name, each.type]));
        return [{ name, type: name, parameters: members, fields }];
    }
    return declarations.map(({ identifier, quantifier }) => {
        const [name, type] = [textOf(identifier), typeOf(specified.specifier) + (quantifier ? "[]" : "")];
        // `withPrefix` finds the arrays that are members of `uniforms`.
        const isMember = /uniform/.test(textOf(specified)) && !/sampler|\[/.test(type);
        return { name, type, code: isMember ? `uniforms.${name}` : name };
    });
}

export const declaredIn = (glsl) => parseAll(glsl).flatMap(symbolsOf);

/**
 * @param findOutside gives the symbol of a name that is declared elsewhere
 * @returns the `wgsl`, the `symbols` that it declares, and the last one's `name`. An error has the `line` of its cause.
 */
export function translate(glsl, findOutside) {
    let line = 1;
    const visit = (node) => (line = node.location?.start.line ?? line);
    const symbols = [];
    try {
        const lines = parseAll(glsl).flatMap((node) => {
            visit(node);
            const [symbol] = symbolsOf(node);
            check(node.type === "function" || symbol?.fields, "only functions and structures are translated");
            const earlier = [...symbols];
            const find = (name) => earlier.find((each) => each.name === name) ?? findOutside(name);
            [symbol, ...symbol.parameters].forEach(checkName);
            check(!earlier.some(({ name }) => name === symbol.name), "WGSL has no overloads");
            symbols.push(symbol);
            const members = symbol.parameters.map(({ name, type }) => `\t${name}: ${spell(type)},`);
            return symbol.fields
                ? [`struct ${symbol.name} {`, ...members, "}"]
                : translateFunction(node, symbol, find, visit);
        });
        return { wgsl: restore(lines.join("\n")), name: restore(symbols.at(-1).name), symbols };
    } catch (error) {
        throw Object.assign(new Error(restore(error.message)), { line: error.location?.start.line ?? line });
    }
}

function checkName({ name, type }) {
    check(
        !reserved.has(name) && !builtins[name] && !/^(_|vec\d|mat\d)/.test(name),
        `the name ${name} is taken in GLSL or WGSL`,
    );
    check(!/\[|sampler/.test(type), `${name} is an array or a texture, which only a uniform can be`);
}

function translateFunction({ body }, { name, type: returned, parameters }, findOutside, visit) {
    const changed = new Set();
    let hasReturned = false;
    const find = (name, locals) => {
        const found = locals.get(name) ?? findOutside(name);
        check(found, `${name} is neither in this scope nor in the subset`);
        return found;
    };
    const store = ({ code, variable }) => {
        check(variable, `WGSL cannot store to ${code}: assign a variable, a member or one component`);
        changed.add(variable);
        return code;
    };
    const typeName = (type) => spell(/^[A-Z]/.test(type) ? find(type, new Map()).type : type);

    function block({ type, statements }, outer, isNested = true) {
        check(type === "compound_statement", "a branch or a loop needs braces");
        const locals = new Map(outer);
        return statements.flatMap((each) => statement(each, locals, isNested)).map((line) => `\t${line}`);
    }

    function statement(node, locals, isNested) {
        const value = (part, isUniform = !isNested && !hasReturned) =>
            translateExpression(part, { find: (name) => find(name, locals), store, visit, isUniform });
        const test = (part, isUniform) => expectType(value(part, isUniform), "bool").code;
        visit(node);
        switch (node.type) {
            case "declaration_statement":
            case "expression_statement":
                return [`${statement(node.declaration ?? node.expression, locals, isNested)};`];
            case "declarator_list": {
                const [local, ...others] = symbolsOf(node);
                const { initializer } = node.declarations[0];
                check(initializer && others.length === 0, "declare one variable at a time, with its value");
                check(!locals.has(local.name), `${local.name} hides another variable`);
                checkName(local);
                const { code } = expectType(value(initializer), local.type);
                locals.set(local.name, { ...local, variable: local.name });
                return `let ${local.name} = ${code}`;
            }
            case "assignment": {
                const [left, operator, right] = [value(node.left), node.operator.literal, value(node.right)];
                const result = operator === "=" ? { ...right, right } : operate(left, operator.slice(0, -1), right);
                return `${store(left)} ${operator} ${expectType(result, left.type).right.code}`;
            }
            case "postfix": {
                const [left, operator] = [value(node.expression), textOf(node.postfix)];
                check(/^(\+\+|--)$/.test(operator), "only a whole variable counts with ++ and --: write += 1");
                return store(left) + (/int$/.test(left.type) ? operator : ` ${operator[0]}= 1`);
            }
            case "function_call":
                return expectType(value(node), "void").code;
            case "if_statement": {
                const lines = [`if (${test(node.condition)}) {`, ...block(node.body, locals)];
                const otherwise = node.else?.[1];
                if (otherwise?.type === "if_statement") {
                    const [head, ...rest] = statement(otherwise, locals, true);
                    return [...lines, `} else ${head}`, ...rest];
                }
                return [...lines, ...(otherwise ? ["} else {", ...block(otherwise, locals)] : []), "}"];
            }
            case "for_statement": {
                check(node.init && node.condition && node.operation, "a for loop needs all three parts");
                locals = new Map(locals);
                const [first, next] = [node.init, node.operation].map((part) => statement(part, locals, true));
                return [`for (${first}; ${test(node.condition, false)}; ${next}) {`, ...block(node.body, locals), "}"];
            }
            case "while_statement":
                return [`while (${test(node.condition, false)}) {`, ...block(node.body, locals), "}"];
            case "do_statement": {
                const ending = `\tcontinuing { break if !(${test(node.expression, false)}); }`;
                return ["loop {", ...block(node.body, locals), ending, "}"];
            }
            case "return_statement": {
                const { code, test, yes, no } = node.expression ? expectType(value(node.expression), returned) : {};
                hasReturned ||= isNested;
                // `select` would make the calls and the reads of both arms.
                if (test && /\b(texture|clipmap)\w+\(|\$\w+\(/.test(restore(code))) {
                    const arms = [`if (${test.code}) { chosen = ${yes.code}; }`, `else { chosen = ${no.code}; }`];
                    return [`var chosen: ${spell(returned)};`, ...arms, "return chosen;"];
                }
                return [code ? `return ${code};` : "return;"];
            }
            case "break_statement":
            case "continue_statement":
            case "discard_statement":
                return [node.type.replace("_statement", ";")];
            default:
                check(false, `the subset has no ${node.type} as a statement`);
        }
    }

    const locals = parameters.map(({ name, type, isInout }) => {
        const code = isInout ? `(*${name})` : name;
        return [name, { type, code, variable: code }];
    });
    const declare = (all, name) => (changed.has(name) ? `var ${name}` : all);
    const lines = block(body, locals, false).map((line) => line.replace(/\blet (\w+)/, declare));
    // WGSL's parameters are constant.
    const copies = parameters.filter(({ name }) => changed.has(name)).map(({ name }) => `\tvar ${name} = _${name};`);
    const list = parameters.map(({ name, type, isInout }) =>
        isInout
            ? `${name}: ptr<function, ${typeName(type)}>`
            : `${changed.has(name) ? "_" : ""}${name}: ${typeName(type)}`,
    );
    const result = returned === "void" ? "" : ` -> ${typeName(returned)}`;
    return [`fn ${name}(${list.join(", ")})${result} {`, ...copies, ...lines, "}"];
}
