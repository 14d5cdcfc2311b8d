import { expect, test } from "@jest/globals";
import { shortenPrivateNames } from "../../scripts/privateNames.js";

test("classes share short names, unless their members can meet in one object", () => {
    const names = shortenPrivateNames([
        "class A { private one; constructor(private two) { const { one } = this; this.two++; } }",
        "class B { private three; }",
        "class Base { private four; } class Derived extends Base { private five; }",
    ]);
    expect(names).toEqual({ one: "$0", two: "$1", three: "$0", four: "$0", five: "$1" });
});

test.each([
    "other.name",
    "const { name } = other",
    "Object.assign(a, { name })",
    'a["name"]',
    "class B { name; }",
    "class B extends Babylon { run() { this.name; } }",
    "class B { @serialize() private name; }",
])("a private name stays beside %s", (use) => {
    expect(shortenPrivateNames(["class A { private name; }", use])).toEqual({});
});
