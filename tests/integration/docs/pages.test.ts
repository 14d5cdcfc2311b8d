import fs from "node:fs";
import path from "node:path";
import { expect, test } from "@jest/globals";
import { lineAt, pages } from "../../support/manual.js";

const anchorsOf = (file) =>
    [...fs.readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
            .toLowerCase()
            .replace(/[^\w -]/g, "")
            .replaceAll(" ", "-"),
    );

test("each link of the manual leads to a file and a heading", () => {
    const broken = pages.flatMap(({ file, text }) =>
        [...text.matchAll(/\]\((?!\w+:)([^\s)#]*)#?([^\s)]*)\)/g)]
            .filter(([, name, anchor]) => {
                const target = name ? path.join(path.dirname(file), name) : file;
                return !fs.existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
            })
            .map(({ 0: link, index }) => `${file}:${lineAt(text, index)}: ${link}`),
    );
    expect(broken).toEqual([]);
});

test("the README links to every page", () => {
    const [readme, ...others] = pages;
    expect(others.map(({ file }) => file).filter((file) => !readme.text.includes(`](${file}`))).toEqual([]);
});

test("the messages that the troubleshooting page quotes are in the source", () => {
    const source = fs
        .readdirSync("src", { recursive: true })
        .filter((name) => name.endsWith(".ts") && !name.includes("generated"))
        .map((name) => fs.readFileSync(path.join("src", name), "utf8"))
        .join();
    const quotes = fs.readFileSync("docs/troubleshooting.md", "utf8").match(/(?<=^\| ")[^"]+/gm);
    expect(quotes.length).toBeGreaterThan(10);
    expect(quotes.filter((quote) => !source.includes(quote))).toEqual([]);
});
