import ts from "typescript";

const namesDeclaredBy = (statement) =>
    (statement.declarationList?.declarations ?? [statement]).flatMap(({ name }) => name?.text ?? []);

/**
 * The names of the `types` and `members` that an app can reach from the entry points' declarations, through any chain of types. Declarations that
 * share a name count as one, which errs towards public.
 * @param entries the texts of the entry points' `.d.ts` files, and of those that they `export *` from
 * @param others the texts of all other `.d.ts` files
 */
export function publicNames(entries, others) {
    const parse = (text) => ts.createSourceFile("types.d.ts", text, ts.ScriptTarget.Latest, true);
    const declarations = new Map();
    const declare = (name, node) => declarations.set(name, [...(declarations.get(name) ?? []), node]);
    for (const statement of others.flatMap((text) => parse(text).statements)) {
        namesDeclaredBy(statement).forEach((name) => declare(name, statement));
        const aliases = statement.importClause?.namedBindings ?? statement.exportClause;
        aliases?.elements?.forEach((alias) => declare(alias.name.text, alias));
    }

    const names = new Set();
    const followed = new Set();
    const visit = (node) => {
        if (ts.isIdentifier(node) || ts.isStringLiteral(node)) {
            const { text, parent } = node;
            const isLabel = parent.name === node && (ts.isParameter(parent) || ts.isNamedTupleMember(parent));
            const isMember = parent.name === node && (ts.isClassElement(parent) || ts.isTypeElement(parent));
            if (isMember) {
                names.add(text);
            } else if (!isLabel && !followed.has(text)) {
                followed.add(text);
                declarations.get(text)?.forEach(visit);
            }
        } else if (!(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private)) {
            ts.forEachChild(node, visit);
        }
    };
    entries.map(parse).forEach(visit);
    return { members: names, types: followed };
}
