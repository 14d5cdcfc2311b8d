import { builtins, operate } from "./builtins.js";
import { textOf, translateExpression } from "./expressions.js";
import { check, expectType, reserved, spell } from "./types.js";

export function checkName({ name, type }) {
    check(!reserved.test(name) && !builtins.has(name), `the name ${name} is taken in GLSL or WGSL`);
    check(!/\[|sampler|void/.test(type), `${name} cannot be a ${type}`);
}

export function variablesOf({ specified_type: specified, declarations = [] }) {
    return declarations.map(({ identifier, quantifier, initializer }) => {
        const [name, type] = [textOf(identifier), textOf(specified.specifier) + (quantifier ? "[]" : "")];
        // `withPrefix` finds the arrays that are members of `uniforms`.
        const isMember = /uniform/.test(textOf(specified)) && !/sampler|\[/.test(type);
        return { name, type, initializer, code: isMember ? `uniforms.${name}` : name };
    });
}

export function translateFunction({ body }, { name, type: returned, parameters }, findOutside, visit) {
    const locals = new Map(parameters.map(({ name, type }) => [name, { code: name, type }]));
    let hasBranched = false;
    const changed = new Set();
    const value = (node) => translateExpression(node, find);
    const truth = (node) => expectType(value(node), "bool").code;

    function find(name) {
        const found = locals.get(name) ?? builtins.get(name) ?? findOutside(name);
        check(found, `${name} is neither in this scope nor in the subset`);
        check(!(hasBranched && found.hasDerivatives), `${name} takes derivatives: move it ahead of the first branch`);
        return found;
    }

    function store({ code }) {
        const [variable] = code.split(/\W/);
        check(locals.has(variable) && !/\.([xyzw]{2,}|[rgba]{2,})\b/.test(code), `WGSL cannot store to ${code}`);
        changed.add(variable);
        return code;
    }

    function statement(node) {
        visit(node);
        check(statements[node.type], `the subset has no ${node.type} as a statement`);
        hasBranched ||= /\b(if|for|while)\b|\?|&&|\|\|/.test(textOf(node));
        return statements[node.type](node);
    }

    function block(node, ...ending) {
        check(node.type === "compound_statement", "a branch or a loop needs braces");
        return `${["{", ...node.statements.map(statement), ...ending].join("\n").replaceAll("\n", "\n\t")}\n}`;
    }

    const statements = {
        declaration_statement: (node) => `${statement(node.declaration)};`,
        expression_statement: (node) => `${statement(node.expression)};`,
        break_statement: () => "break;",
        continue_statement: () => "continue;",
        while_statement: (node) => `while (${truth(node.condition)}) ${block(node.body)}`,
        do_statement: (node) => `loop ${block(node.body, `continuing { break if !(${truth(node.expression)}); }`)}`,
        for_statement({ init, condition, operation, body }) {
            check(init && condition && operation, "a for loop needs all three parts");
            return `for (${statement(init)}; ${truth(condition)}; ${statement(operation)}) ${block(body)}`;
        },
        if_statement(node) {
            const [first, otherwise] = [`if (${truth(node.condition)}) ${block(node.body)}`, node.else?.[1]];
            return otherwise ? `${first} else ${(otherwise.condition ? statement : block)(otherwise)}` : first;
        },
        return_statement({ expression }) {
            const { code, test, yes, no } = expectType(value(expression), returned);
            // `select` would make the calls and the reads of both arms.
            const isCostly = test && /\b(texture|clipmap|DOLLAR_)\w+\(/.test(code);
            const arms = isCostly && `if (${test.code}) { chosen = ${yes.code}; }\nelse { chosen = ${no.code}; }`;
            return arms ? `var chosen: ${spell(returned)};\n${arms}\nreturn chosen;` : `return ${code};`;
        },
        declarator_list(node) {
            const [local, ...others] = variablesOf(node);
            check(local?.initializer && others.length === 0, "declare one variable at a time, with its value");
            const { type } = locals.get(local.name) ?? local;
            check(type === local.type && !findOutside(local.name), `${local.name} already stands for something else`);
            checkName(local);
            const { code } = expectType(value(local.initializer), local.type);
            locals.set(local.name, local);
            return `let ${local.name} = ${code}`;
        },
        assignment(node) {
            const [left, operator, right] = [value(node.left), node.operator.literal, value(node.right)];
            const result = operator === "=" ? { ...right, right } : operate(left, operator.slice(0, -1), right);
            return `${store(left)} ${operator} ${expectType(result, left.type).right.code}`;
        },
        postfix({ expression, postfix }) {
            check(postfix.literal, "only a whole variable counts with ++ and --: write += 1");
            return `${store(value(expression))} ${postfix.literal[0]}= 1`;
        },
    };

    const code = block(body).replace(/\blet (\w+)/g, (all, name) => (changed.has(name) ? `var ${name}` : all));
    // WGSL's parameters are constant.
    const copies = parameters.map(({ name }) => (changed.has(name) ? `\n\tvar ${name} = _${name};` : "")).join("");
    const list = parameters.map(({ name, type }) => `${changed.has(name) ? "_" : ""}${name}: ${spell(type)}`);
    return `fn ${name}(${list.join(", ")}) -> ${spell(returned)} {${copies}${code.slice(1)}`;
}
