import fs from "node:fs";

/** The pages that are written by hand, each with its `text`. */
export const pages = ["README.md", ...fs.readdirSync("docs").map((name) => `docs/${name}`)]
    .filter((file) => file.endsWith(".md"))
    .map((file) => ({ file, text: fs.readFileSync(file, "utf8") }));

export const lineAt = (text, index) => text.slice(0, index).split("\n").length;

/** Every fenced block of the manual. `line` is that of its first line of code. */
export const codeBlocks = pages.flatMap(({ file, text }) =>
    [...text.matchAll(/^ *```(\w*).*\n([^]*?)^ *```/gm)].map(({ 1: language, 2: code, index }) => ({
        file,
        line: lineAt(text, index) + 1,
        language,
        code,
    })),
);
