import { javascriptLanguage } from "@codemirror/lang-javascript";

export interface IImport {
    specifier: string;
    line: number;
}

/** The packages that a script can import, by any path inside them, and the frame's global that holds each. */
const packages = {
    "@babylonjs/core": "BABYLON",
    "@babylonjs/materials": "BABYLON",
    "@babylonjs/havok": "HavokPhysics",
    babylonjs: "BABYLON",
    "babylon-clipmaps": "CLIPMAPS",
};

export const packageNames = Object.keys(packages);

export function globalFor({ specifier }: IImport): string | undefined {
    return Object.entries(packages).find(([name]) => `${specifier}/`.startsWith(`${name}/`))?.[1];
}

/** Each `import`, `import()` and `export … from` whose module is written out. */
export function findImports(code: string): IImport[] {
    const imports: IImport[] = [];
    javascriptLanguage.parser.parse(code).iterate({
        enter: ({ name, node, from, to }) => {
            const isModule =
                node.parent?.name === "DynamicImport" || /^(from|import)$/.test(node.prevSibling?.name ?? "");
            if (name === "String" && isModule) {
                imports.push({ specifier: code.slice(from + 1, to - 1), line: code.slice(0, from).split("\n").length });
            }
        },
    });
    return imports;
}

/** The text of a module that exports a global's members by their names, and the global itself as its default. */
export function moduleOfGlobal(name: string, value: object): string {
    const members = Object.keys(value).filter((member) => /^[a-z_]\w*$/i.test(member) && member !== "default");
    const lines = members.map((member) => `const $${member} = ${name}.${member}; export { $${member} as ${member} };`);
    return `export default ${name};\n${lines.join("\n")}`;
}
