import ts from "typescript";

const isPrivate = (member) =>
    ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private && !ts.getDecorators(member);
const isThis = (node) => node?.kind === ts.SyntaxKind.ThisKeyword;
const baseOf = ({ heritageClauses }) =>
    heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0].expression.getText();

function isPrivateAt(node, name) {
    const members = ts.findAncestor(node, ts.isClassLike)?.members ?? [];
    return members
        .flatMap((member) => (ts.isConstructorDeclaration(member) ? member.parameters : member))
        .some((member) => member.name?.text === name && isPrivate(member));
}

/** The name of the property that a node declares, reads or could look up, and whether that is its own class's private one. */
function useOf(node) {
    if (ts.isPropertyAccessExpression(node)) {
        return [node.name.text, isThis(node.expression) && isPrivateAt(node, node.name.text)];
    }
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
        const { text } = node.propertyName ?? node.name;
        return [text, isThis(node.parent.parent.initializer) && isPrivateAt(node, text)];
    }
    if (ts.isClassElement(node) || ts.isParameterPropertyDeclaration(node, node.parent)) {
        return [node.name?.text, isPrivate(node)];
    }
    if (ts.isObjectLiteralElementLike(node) || ts.isTypeElement(node)) {
        return [node.name?.text, false];
    }
    return [ts.isStringLiteralLike(node) ? node.text : undefined, false];
}

/** All classes that take part in inheritance count as one, as their members can meet in one object. */
function ownerOf(node, bases) {
    const owner = ts.findAncestor(node, ts.isClassLike);
    return baseOf(owner) || bases.has(owner.name?.text) ? bases : owner;
}

/** Short names for the properties that TypeScript sources use as nothing but private members of `this`. */
export function shortenPrivateNames(sources) {
    const uses = new Map();
    const bases = new Set();
    const visit = (node) => {
        const [name, isOwn] = useOf(node);
        if (name) {
            uses.set(name, isOwn && uses.get(name) !== null ? [...(uses.get(name) ?? []), node] : null);
        }
        if (ts.isClassLike(node)) {
            bases.add(baseOf(node));
        }
        ts.forEachChild(node, visit);
    };
    for (const text of sources) {
        ts.forEachChild(ts.createSourceFile("source.ts", text, ts.ScriptTarget.Latest, true), visit);
    }

    // Classes share short names, which then compress well.
    const ownersByNumber = [];
    const shorten = ([name, nodes]) => {
        const owners = nodes.map((node) => ownerOf(node, bases));
        let number = 0;
        while (owners.some((owner) => ownersByNumber[number]?.includes(owner))) {
            number++;
        }
        (ownersByNumber[number] ??= []).push(...owners);
        // The sign keeps them apart from the members of Babylon's base classes and of an app's subclasses.
        return [name, `$${number.toString(36)}`];
    };
    return Object.fromEntries([...uses].filter(([, nodes]) => nodes).map(shorten));
}
