import ts from "typescript";
import { shortNames } from "./shortNames.js";

const isClassMember = (node) =>
    (ts.isClassElement(node) && ts.isClassLike(node.parent)) || ts.isParameterPropertyDeclaration(node, node.parent);
const isPrivate = (node) => ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private;
/** Whether a member of an interface can describe no data that is saved, sent or parsed. */
const isNoData = (node) => ts.isMethodSignature(node) || (ts.isPropertySignature(node) && node.name.text?.[0] === "_");
const isCast = (node) => ts.isAsExpression(node) || (ts.isParenthesizedExpression(node) && isCast(node.expression));
const baseOf = ({ heritageClauses }) =>
    heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0].expression.getText();
const nameOf = (node) => (node.propertyName ?? node.name)?.text;

function nodesOf(files, isWanted = () => true) {
    const nodes = [];
    const visit = (node) => void (isWanted(node) && nodes.push(node), ts.forEachChild(node, visit));
    files.forEach((file) => ts.forEachChild(file, visit));
    return nodes;
}

/** The `symbol` of the property that a node reads or makes, and whether the object `isUncertain` to be of its type. */
function useOf(node, checker) {
    const propertyOf = (type) => type && checker.getNonNullableType(type).getProperty(nameOf(node));
    if (ts.isPropertyAccessExpression(node)) {
        return { symbol: checker.getSymbolAtLocation(node), isUncertain: isCast(node.expression) };
    }
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
        const { initializer } = node.parent.parent;
        const isUncertain = !!initializer && isCast(initializer);
        return { symbol: propertyOf(checker.getTypeAtLocation(node.parent)), isUncertain };
    }
    if (ts.isObjectLiteralExpression(node.parent)) {
        return { symbol: propertyOf(checker.getContextualType(node.parent)), isUncertain: true };
    }
    return ts.isEnumMember(node) ? {} : null;
}

/**
 * Short names for the members whose names can be changed everywhere at once. Such a name stands for nothing but members
 * of our own classes, and of our interfaces for them. So it is no key of a plain object, which may be saved or shown, and
 * no member of a library's. Nor is it ever a string.
 * @param files those of the program that are ours
 * @param kept the public `members` and `types`, and the `fields` that must stay unless they are private or methods
 */
export function internalNames(program, files, kept) {
    const checker = program.getTypeChecker();
    const nodes = nodesOf(files);
    const [classes, members, strings] = [ts.isClassLike, isClassMember, ts.isStringLiteralLike].map((is) =>
        nodes.filter(is),
    );
    const isOurs = (node) => files.includes(node.getSourceFile());
    const inherited = classes
        .flatMap(({ heritageClauses = [] }) => heritageClauses.flatMap(({ types }) => types))
        .flatMap((base) => checker.getTypeAtLocation(base).getProperties())
        .flatMap(({ declarations = [] }) => declarations);

    const libraries = program.getSourceFiles().filter((file) => !files.includes(file));
    const theirs = nodesOf(libraries, (node) => ts.isTypeElement(node) || ts.isClassElement(node));
    const foreign = new Set(theirs.map(nameOf));
    // The names by which a library may look into an object that it is given. The DOM and Node take none of our classes.
    const isContract = (node) => ts.isTypeElement(node) && !/lib\.dom\.|@types\//.test(node.getSourceFile().fileName);
    const contracts = new Set(theirs.filter(isContract).map(nameOf));
    const mayBeRead = (member) =>
        contracts.has(nameOf(member)) || (kept.fields.has(nameOf(member)) && !ts.isFunctionLike(member));

    const own = new Set([
        ...members,
        ...inherited.filter((node) => ts.isTypeElement(node) && isOurs(node)),
        ...nodes.filter((node) => isNoData(node) && !foreign.has(nameOf(node))),
    ]);
    const candidates = new Map(members.filter(nameOf).map((member) => [nameOf(member), { uses: 0 }]));
    for (const name of [
        ...kept.members,
        ...strings.map(({ text }) => text),
        ...inherited.filter((node) => !isOurs(node)).map(nameOf),
        ...members
            .filter((member) => ts.getDecorators(member) || (!isPrivate(member) && mayBeRead(member)))
            .map(nameOf),
    ]) {
        candidates.delete(name);
    }
    for (const node of nodes) {
        const candidate = candidates.get(nameOf(node));
        const use = candidate && useOf(node, checker);
        if (use?.symbol?.declarations?.length && use.symbol.declarations.every((each) => own.has(each))) {
            candidate.uses++;
            candidate.isUncertain ||= use.isUncertain;
        } else if (use) {
            candidates.delete(nameOf(node));
        }
    }

    // All classes that take part in inheritance count as one, as their members can meet in one object.
    const bases = new Set(classes.map(baseOf));
    const ownerOf = (holder) => (baseOf(holder) || bases.has(nameOf(holder)) ? bases : holder);
    const describe = ([name, { isUncertain }]) => {
        const declared = [...own].filter((node) => nameOf(node) === name);
        const holders = declared.filter(isClassMember).map((node) => ts.findAncestor(node, ts.isClassLike));
        const isExposed = holders.some((holder) => kept.types.has(nameOf(holder)) || !ts.isSourceFile(holder.parent));
        return { name, isExposed, owners: isUncertain || !declared.every(isClassMember) ? null : holders.map(ownerOf) };
    };
    const staying = [...nodes.filter((node) => !ts.isVariableDeclaration(node)), ...inherited].filter(
        (node) => !ts.isParameter(node) || isClassMember(node),
    );
    const mostUsedFirst = [...candidates].sort(([, a], [, b]) => b.uses - a.uses);
    return shortNames(mostUsedFirst.map(describe), [...staying.map(nameOf), ...strings.map(({ text }) => text)]);
}
