import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test } from "@jest/globals";
import { graphOf, joinModulesAsync, loadedWith } from "../../../scripts/shrink/joinModules.js";

test("joined modules run once, under their old paths too, and what was loaded on demand still is", async () => {
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "clipmaps-join-")));
    const modules = {
        "a.js": 'import { name as other } from "./b.js";\nexport const name = `a${other}`, later = () => import("./c.js");',
        "b.js": 'console.log("b runs");\nexport const name = "b";',
        "c.js": 'import { name } from "./b.js";\nexport { name as first } from "./a.js";\nconsole.log(`c has ${name}`);',
        "main.js": 'import * as a from "./a.js";\nconsole.log(a.name);\nconsole.log((await a.later()).first);',
    };
    const at = (name) => path.join(folder, name);
    try {
        fs.writeFileSync(at("package.json"), '{ "type": "module" }');
        Object.entries(modules).forEach(([name, code]) => fs.writeFileSync(at(name), code));
        const graph = await graphOf(Object.keys(modules).map(at), folder);
        const members = [...loadedWith(graph, [at("a.js")])];
        expect(members).toEqual([at("a.js"), at("b.js")]);
        await joinModulesAsync(graph, members, at("deeper/joined.js"));
        expect(String(execFileSync(process.execPath, [at("main.js")]))).toBe("b runs\nab\nc has b\nab\n");
        expect(fs.readFileSync(at("c.js"), "utf8")).not.toMatch(/[ab]\.js/);
    } finally {
        fs.rmSync(folder, { recursive: true });
    }
});
