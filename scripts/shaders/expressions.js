import { generate } from "@shaderfrog/glsl-parser/index.js";
import { operate } from "./builtins.js";
import { call, check, construct, expectType, shapeOf, vectorOf, wrapped } from "./types.js";

export const textOf = (node) => generate(node).trim();

/** An expression changes nothing, so the order of its parts does not count. `find` gives what a name stands for. */
export function translateExpression(node, find) {
    const translate = expressions[node.type.replace(/.*_constant/, "constant")];
    check(translate, `the subset has no ${node.type} in an expression`);
    return translate(node, (part) => translateExpression(part, find), find);
}

const expressions = {
    identifier: (node, _, find) => find(node.identifier),
    group: (node, inner) => ({ ...inner(node.expression), isGroup: true }),
    binary: (node, inner) => operate(inner(node.left), node.operator.literal, inner(node.right)),
    postfix: (node, inner, find) => partOf(inner(node.expression), node.postfix, find),
    constant({ token, type }) {
        check(!/^0\d/.test(token), "the subset has no octal numbers");
        return { code: token.toLowerCase(), type: /u$/i.test(token) ? "uint" : type.replace("_constant", "") };
    },
    unary({ operator: { literal }, expression }, inner) {
        const [value, takes] = [inner(expression), { "-": /^(float|int)$/, "~": /int$/, "!": /bool/ }[literal]];
        check(takes?.test(shapeOf(value.type).scalar), `an expression cannot have ${literal} on ${value.type}`);
        return { code: literal + wrapped(value).replace(/^-.*/, "($&)"), type: value.type };
    },
    ternary(node, inner) {
        const [test, yes, no] = [node.expression, node.left, node.right].map(inner);
        check(shapeOf(yes.type).scalar && !shapeOf(yes.type).columns, `?: cannot choose a ${yes.type}`);
        return { ...call("select", [expectType(no, yes.type), yes, test], yes.type), test, yes, no };
    },
    function_call(node, inner, find) {
        const [name, values] = [textOf(node.identifier), node.args.filter((each) => !each.literal).map(inner)];
        const { translate, parameters, type } = shapeOf(name).scalar ? { translate: construct } : find(name);
        check(translate || parameters?.length === values.length, `${name} does not take ${values.length} arguments`);
        parameters?.forEach((parameter, index) => expectType(values[index], parameter.type));
        return (translate ?? call)(name, values, type);
    },
};

/** A member, a swizzle or an element. */
function partOf(value, node, find) {
    const [code, type, { scalar, size, columns }] = [wrapped(value), value.type, shapeOf(value.type)];
    if (node.type === "postfix") {
        return partOf(partOf(value, node.expression, find), node.postfix, find);
    } else if (node.type === "quantifier") {
        const element = columns ? `vec${size}` : (scalar ?? type.replace("[]", ""));
        return { code: `${code}[${translateExpression(node.expression, find).code}]`, type: element };
    }
    check(node.type === "field_selection", `${textOf(node)} must be a statement of its own`);
    const name = textOf(node.selection);
    const isIn = (letters) => [...name].every((each) => letters.slice(0, size).includes(each));
    const swizzle = ["xyzw", "rgba"].some(isIn) && vectorOf(scalar, name.length);
    const found = scalar ? swizzle : find(type).fields.find((each) => each.name === name)?.type;
    check(found, `${type} has no .${name} in the subset`);
    return { code: `${code}.${name}`, type: found };
}
