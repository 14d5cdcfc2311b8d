import { generate } from "@shaderfrog/glsl-parser/index.js";
import { builtins, inputs, operate } from "./builtins.js";
import { call, check, construct, expectType, shapeOf, vectorOf, wrapped } from "./types.js";

export const textOf = (node) => generate(node).trim();

/** Functions that compare neighbouring pixels. */
export const derivative = /\b(dFd[xy]|fwidth|texture)\(/;

/**
 * Translates an expression, which can change nothing, so that the order of its parts does not count.
 * @param context `find` gives what a name stands for, and `isUniform` is whether all pixels get here together
 */
export function translateExpression(node, context) {
    const inner = (part) => translateExpression(part, context);
    const perhaps = (part) => translateExpression(part, { ...context, isUniform: false });
    context.visit(node);
    switch (node.type) {
        case "float_constant":
        case "bool_constant":
            return { code: node.token, type: node.type.replace("_constant", "") };
        case "int_constant":
        case "uint_constant":
            check(!/^0\d/.test(node.token), "the subset has no octal numbers");
            return { code: node.token.toLowerCase(), type: /u$/i.test(node.token) ? "uint" : "int" };
        case "identifier":
            return inputs[node.identifier] ?? context.find(node.identifier);
        case "group":
            return { ...inner(node.expression), isGroup: true };
        case "unary": {
            const [operator, value] = [node.operator.literal, inner(node.expression)];
            const takes = { "-": /^(float|int)$/, "~": /int$/, "!": /bool/ }[operator];
            check(takes?.test(shapeOf(value.type).scalar), `an expression cannot have ${operator} on ${value.type}`);
            return { code: operator + wrapped(value).replace(/^-.*/, "($&)"), type: value.type };
        }
        case "binary": {
            const { literal } = node.operator;
            return operate(inner(node.left), literal, (/&&|\|\|/.test(literal) ? perhaps : inner)(node.right));
        }
        case "ternary": {
            const [test, yes, no] = [inner(node.expression), perhaps(node.left), perhaps(node.right)];
            check(shapeOf(yes.type).scalar && !shapeOf(yes.type).columns, `?: cannot choose a ${yes.type}`);
            return { ...call("select", [expectType(no, yes.type), yes, test], yes.type), test, yes, no };
        }
        case "postfix":
            return select(inner(node.expression), node.postfix, context);
        case "function_call":
            return invoke(textOf(node.identifier), node.args.filter((each) => !each.literal).map(inner), context);
        default:
            check(false, `the subset has no ${node.type} in an expression`);
    }
}

/** A member, a swizzle or an element. The value keeps its `variable` for as long as WGSL can store to it. */
function select(value, node, context) {
    const [code, { type, variable, fields }] = [wrapped(value), value];
    const { scalar, size, columns } = shapeOf(type);
    if (node.type === "postfix") {
        return select(select(value, node.expression, context), node.postfix, context);
    }
    if (node.type === "quantifier") {
        const index = translateExpression(node.expression, context);
        check(size > 1 || type.endsWith("[]"), `${type} has no elements`);
        const element = columns ? `vec${size}` : (scalar ?? type.slice(0, -2));
        return { code: `${code}[${index.code}]`, type: element, variable };
    }
    check(node.type === "field_selection", `${textOf(node)} must be a statement of its own`);
    const name = textOf(node.selection);
    const isIn = (letters) => [...name].every((each) => letters.slice(0, size).includes(each));
    const isSwizzle = !columns && size > 1 && ["xyzw", "rgba"].some(isIn);
    const found = scalar ? isSwizzle && vectorOf(scalar, name.length) : (fields ?? context.find(type).fields)[name];
    check(found, `${type} has no .${name} in the subset`);
    return { code: `${code}.${name}`, type: found, variable: !(isSwizzle && name.length > 1) && variable };
}

function invoke(name, values, context) {
    if (shapeOf(name).scalar) {
        return construct(name, values);
    }
    const { parameters, type, hasDerivatives = derivative.test(`${name}(`) } = builtins[name] ?? context.find(name);
    check(context.isUniform || !hasDerivatives, `${name} takes derivatives: move it ahead of all branches and loops`);
    if (builtins[name]) {
        return builtins[name](...values);
    }
    check(parameters?.length === values.length, `${name} does not take ${values.length} arguments`);
    const passed = parameters.map((parameter, index) => {
        const value = expectType(values[index], parameter.type);
        if (!parameter.isInout) {
            return value;
        }
        check(type === "void" && value.code === value.variable, `${name} must be void, and change a whole variable`);
        return { code: `&${context.store(value)}` };
    });
    return call(name, passed, type);
}
