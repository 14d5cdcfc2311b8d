import path from "node:path";
import { root } from "../generated.js";
import { isDeclaration } from "./scope.js";

/** The module that a `.glsl.ts` file becomes. */
export const generatedOf = (file) =>
    path.join(path.dirname(file), "generated", `${path.basename(file, ".glsl.ts")}.ts`);

/**
 * The code of one module. Each declaration is a constant of its own, so that bundlers drop those that are not used.
 * @param homes the `file` and the `name` of each declaration that any file exports
 */
export function moduleCode(file, homes) {
    const from = path.dirname(generatedOf(file));
    const specifier = (to) => JSON.stringify(`./${path.relative(from, to).replaceAll("\\", "/").slice(0, -3)}.js`);
    const imports = [`import type { IShaderFunction } from ${specifier(`${root}/src/shaders/shaderFunction.ts`)};`];
    const constants = [];
    const names = new Map();
    const refer = (declaration) => names.get(declaration) ?? add(declaration, homes.get(declaration));

    function add(declaration, home) {
        const isOwn = home?.file === file;
        const name = isOwn ? home.name : `${home?.name ?? declaration.name}_${names.size}`;
        names.set(declaration, name);
        if (home && !isOwn) {
            imports.push(`import { ${home.name} as ${name} } from ${specifier(generatedOf(home.file))};`);
        } else {
            const { needs = [], ...rest } = declaration;
            const literal = (value) => (typeof value === "string" ? `\`${value}\`` : value);
            const members = Object.entries(rest).map(([key, value]) => `    ${key}: ${literal(value)},\n`);
            const list = needs.length > 0 ? `    needs: [${needs.map(refer).join(", ")}],\n` : "";
            constants.push(`${isOwn ? "export " : ""}const ${name}: IShaderFunction = {\n${members.join("")}${list}};`);
        }
        return name;
    }

    homes.forEach((home, declaration) => home.file === file && refer(declaration));
    return `${[imports.join("\n"), ...constants].join("\n\n")}\n`;
}

export function homesOf(files, modules) {
    const exported = modules.flatMap((each, index) =>
        Object.entries(each).map(([name, value]) => [value, { name, file: files[index] }]),
    );
    return new Map(exported.filter(([value]) => isDeclaration(value)));
}
