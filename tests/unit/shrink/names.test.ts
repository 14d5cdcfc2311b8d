import { expect, test } from "@jest/globals";
import ts from "typescript";
import { internalNames } from "../../../scripts/shrink/internalNames.js";
import { publicNames } from "../../../scripts/shrink/publicNames.js";

const library = `
    declare class Babylon { inherited(): void; other: number; e: number }
    interface IContract { promised(): void }`;

function namesIn(source, { members = [], types = [], fields = [] } = {}) {
    const parse = (name, text) => ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true);
    const files = { "/ours.ts": parse("/ours.ts", source), "/library.d.ts": parse("/library.d.ts", library) };
    const host = { ...ts.createCompilerHost({}), getSourceFile: (name) => files[name] };
    const program = ts.createProgram(Object.keys(files), { noLib: true, types: [] }, host);
    const kept = { members: new Set(members), types: new Set(types), fields: new Set(fields) };
    return internalNames(program, [files["/ours.ts"]], kept);
}

test("classes share short names, unless their members can meet in one object", () => {
    const names = namesIn(`
        class A { one; constructor(private two) { const { one } = this; } }
        class B { three; }
        class Base { four; } class Derived extends Base { five; }`);
    expect(names).toEqual({ one: "e", two: "t", three: "e", four: "e", five: "t" });
});

test.each([
    ["an interface", "interface I { one? } class A implements I { one; }"],
    ["a cast", "class A { one; } (thing as A).one"],
    ["a literal", "class A { one; } const a: A = { one: 1 }"],
])("a member that is reached through %s shares its name with none", (_, source) => {
    const { one, two } = namesIn(`${source}; class B { two; }`);
    expect([one, two].sort()).toEqual(["e", "t"]);
});

test("a short name is none that stays, and none that an app's subclass would choose", () => {
    expect(namesIn("class A extends Babylon { one; } thing.t; const a = { s: 1 }; a['i']").one).toBe("n");
    expect(namesIn("class A { one; }", { types: ["A"] }).one).toBe("$e");
});

test.each([
    "untyped.name",
    "const { name } = untyped",
    "Object.assign(a, { name })",
    "JSON.stringify({ name: 1 })",
    "const table = { name() {} }",
    'a["name"]',
    "interface ISaved { name: number } (parsed as ISaved).name",
    "enum E { name }",
    "class B { @serialize() name; }",
])("a name stays beside %s", (use) => {
    expect(namesIn(`class A { name; } ${use}`)).toEqual({});
});

test("what a library, a worker or an app knows keeps its name", () => {
    const source = `
        class A extends Babylon { inherited() {} promised() {} shown; cloned; method() {} private hidden; }
        class B { other; } new Babylon().other`;
    const names = namesIn(source, { members: ["shown"], fields: ["cloned", "method", "hidden"] });
    expect(Object.keys(names)).toEqual(["method", "hidden"]);
});

test("members are public through any chain of types", () => {
    const { members, types } = publicNames(
        ['export { A, make } from "./a.js";'],
        [
            `import { C as Alias } from "./c.js";
             export declare class A extends B { one(label: Alias): void; private two; }
             export declare const make: () => { three: import("./d.js").D };
             export declare class Unreached { four; }`,
            "export declare class B { protected five; } export interface C { six } export interface D { seven }",
        ],
    );
    expect([...members].sort()).toEqual(["five", "one", "seven", "six", "three"]);
    expect(["B", "Unreached"].map((name) => types.has(name))).toEqual([true, false]);
});
