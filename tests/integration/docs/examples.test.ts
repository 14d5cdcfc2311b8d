// Compiles each `ts` and `js` block of the manual. A block needs no imports, and may use the names in givens.d.ts.
import path from "node:path";
import { expect, test } from "@jest/globals";
import ts from "typescript";
import { codeBlocks } from "../../support/manual.js";

const givens = path.resolve("tests/integration/docs/givens.d.ts");
const packages = ["babylon-clipmaps", "babylon-clipmaps/editor", "@babylonjs/core"];
const { compilerOptions } = ts.readConfigFile("tsconfig.json", ts.sys.readFile).config;
const { options } = ts.convertCompilerOptionsFromJson(
    { ...compilerOptions, verbatimModuleSyntax: false, noUnusedLocals: false },
    process.cwd(),
);
Object.assign(options, { noImplicitAny: false, pathsBasePath: process.cwd() });

const parsed = new Map();
const disk = ts.createCompilerHost(options);

/** A program of modules that are not on disk, and those modules. */
function compile(texts) {
    const files = texts.map((text, at) =>
        ts.createSourceFile(`${process.cwd()}/example${at}.ts`, text, options.target),
    );
    const getSourceFile = (name, ...rest) =>
        files.find(({ fileName }) => fileName === name) ??
        parsed.get(name) ??
        parsed.set(name, disk.getSourceFile(name, ...rest)).get(name);
    const names = [givens, ...files.map(({ fileName }) => fileName)];
    return { program: ts.createProgram(names, options, { ...disk, getSourceFile }), files };
}

/** The package that exports each name. */
function findExports() {
    const { program, files } = compile(packages.map((name) => `export * from "${name}";`));
    const checker = program.getTypeChecker();
    const names = files.map((file) => checker.getExportsOfModule(checker.getSymbolAtLocation(file)));
    return new Map(names.flatMap((symbols, at) => symbols.map(({ name }) => [name, packages[at]])).reverse());
}

/** Imports go at the end, so that lines keep their numbers. */
function withImports(code, exporters) {
    const imported =
        code
            .match(/^import [^;]*;/gm)
            ?.join()
            .match(/\w+/g) ?? [];
    const names = [...new Set(code.match(/\b[A-Z]\w+/g))].filter(
        (name) => exporters.has(name) && !imported.includes(name),
    );
    return `${code} export {}; ${names.map((name) => `import { ${name} } from "${exporters.get(name)}";`).join("")}`;
}

function faultsIn(blocks, exporters) {
    const { program, files } = compile(blocks.map(({ code }) => withImports(code, exporters)));
    const isReadersOwn = /^(Cannot find name|No value exists in scope for the shorthand property) '[a-z]/;
    return files.flatMap((file, at) =>
        [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]
            .map(({ start, messageText }) => ({
                line: blocks[at].line + file.getLineAndCharacterOfPosition(start).line,
                message: ts.flattenDiagnosticMessageText(messageText, " "),
            }))
            .filter(({ message }) => !isReadersOwn.test(message))
            .map(({ line, message }) => `${blocks[at].file}:${line}: ${message}`),
    );
}

test("the manual's code compiles against the source, and wrong code would not", () => {
    const blocks = codeBlocks.filter(({ language }) => /^(ts|js|typescript|javascript)$/.test(language));
    const wrong = {
        file: "wrong.md",
        line: 7,
        code: "\nCreateNoiseHeights({ sead: 1 });\nterrain.fly();\nNoSuchName();",
    };
    const faults = faultsIn([...blocks, wrong], findExports());
    expect(blocks.length).toBeGreaterThan(20);
    expect(faults.filter((fault) => !fault.startsWith("wrong.md"))).toEqual([]);
    expect(faults.map((fault) => fault.split(": ")[0])).toEqual(["wrong.md:8", "wrong.md:9", "wrong.md:10"]);
});
