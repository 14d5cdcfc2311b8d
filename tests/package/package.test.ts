// Installs the package as users do, outside the checkout. Slow, and needs the npm registry: `npm run test:package`.
import { exec, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { writeArrayBuffer } from "geotiff";
import { launchChromium } from "../../scripts/chromium.js";
import { serveFiles } from "../../scripts/fileServer.js";
import { openWatchedPage } from "../support/browser.js";
import { codeBlocks } from "../support/manual.js";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "clipmaps-package-"));
const [app, gitApp] = ["app", "git-app"].map((name) => path.join(scratch, name));
const { devDependencies } = JSON.parse(fs.readFileSync("package.json", "utf8"));
const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config)|NODE_ENV|INIT_CWD)/.test(name)),
);
const run = async (command, cwd = ".") => (await promisify(exec)(command, { cwd, env })).stdout;
const pinned = (...names) => names.map((name) => `"${name}@${devDependencies[name]}"`).join(" ");

let tarball, browser, files;

beforeAll(async () => {
    const packed = await run(`npm pack --ignore-scripts --json --pack-destination "${scratch}"`);
    tarball = path.join(scratch, Object.values(JSON.parse(packed))[0].filename);
    for (const folder of [app, gitApp]) {
        fs.cpSync("tests/package/app", folder, { recursive: true });
        fs.writeFileSync(path.join(folder, "package.json"), '{ "private": true, "type": "module" }');
    }
    await run(
        `npm install "${tarball}" vite ${pinned("@babylonjs/core", "webpack", "webpack-cli", "jest", "typescript")}`,
        app,
    );

    const values = new Float32Array(201 * 201).fill(42.5);
    const metadata = {
        width: 201,
        height: 201,
        ModelPixelScale: [1, 1, 0],
        ProjectedCSTypeGeoKey: 32612,
        GTModelTypeGeoKey: 1,
    };
    fs.writeFileSync(path.join(scratch, "heights.tif"), Buffer.from(await writeArrayBuffer(values, metadata)));
    files = await serveFiles(
        { "/": scratch },
        { "Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "*" },
    );
    browser = await launchChromium();
});

afterAll(async () => {
    await browser?.close();
    await files?.close();
    fs.rmSync(scratch, { recursive: true, force: true });
});

async function expectTerrainAt(url) {
    const { page, problems } = await openWatchedPage(browser);
    const workers = [];
    page.on("worker", (worker) => workers.push(worker));
    await page.goto(`${url}?heights=${files.url}/heights.tif`, { timeout: 300_000 });
    const { pixel, ...rest } = await (
        await page.waitForFunction(() => globalThis.result, null, { timeout: 300_000 })
    ).jsonValue();
    await page.close();
    expect({ ...rest, problems }).toEqual({ height: 42.5, isRegistered: true, problems: [] });
    expect(workers.length).toBeGreaterThan(0);
    // Green, where the background is blue.
    expect(pixel[1]).toBeGreaterThan(pixel[2] + 20);
}

async function expectTerrainIn(folder) {
    const server = await serveFiles({ "/": folder });
    await expectTerrainAt(`${server.url}/`).finally(() => server.close());
}

test.each(["development", "production"])("webpack bundles it for %s with no configuration", async (mode) => {
    await run(`npx webpack --mode ${mode} --output-path webpack-${mode}`, app);
    const page = fs
        .readFileSync(path.join(app, "index.html"), "utf8")
        .replace(/type="module" src=".*"/, 'src="main.js"');
    fs.writeFileSync(path.join(app, `webpack-${mode}/index.html`), page);
    await expectTerrainIn(path.join(app, `webpack-${mode}`));
});

test("Vite builds it for production with no configuration", async () => {
    await run("npx vite build", app);
    await expectTerrainIn(path.join(app, "dist"));
});

test("Vite serves it for development with no configuration", async () => {
    const vite = spawn(process.execPath, ["node_modules/vite/bin/vite.js", "--host", "127.0.0.1"], {
        cwd: app,
        env: { ...env, NO_COLOR: "1" },
    });
    const url = await new Promise((resolve, reject) => {
        vite.on("exit", reject).stdout.on("data", (text) => {
            const [address] = /http:\/\/127\S+/.exec(text) ?? [];
            return address && resolve(address);
        });
    });
    await expectTerrainAt(url).finally(() => vite.kill());
});

test("the manual's Jest example passes", async () => {
    fs.writeFileSync(
        path.join(app, "graph.test.js"),
        codeBlocks.find(({ code }) => code.includes("@jest/globals")).code,
    );
    const report = await run("node --experimental-vm-modules node_modules/jest/bin/jest.js --json", app);
    expect(JSON.parse(report)).toMatchObject({ numPassedTests: 2, success: true });
});

test("its command line bakes a file and reads it back", async () => {
    await run("npx --no babylon-clipmaps bake ../heights.tif -qo baked.tif", app);
    const report = await run("npx --no babylon-clipmaps info --json baked.tif", app);
    expect(JSON.parse(report)).toMatchObject({ width: 201, min: 42.5, max: 42.5 });
});

test("its types resolve, and check under strict TypeScript", async () => {
    await run(`npx attw "${tarball}" --profile esm-only`);
    const types = "node_modules/babylon-clipmaps/dist";
    const options = "--noEmit --strict --module nodenext --target es2022 --ignoreConfig";
    const errors = await run(
        `npx tsc ${options} ${types}/index.d.ts ${types}/core/index.d.ts ${types}/editor/index.d.ts`,
        app,
    ).catch(({ stdout }) => stdout);
    expect(errors.split("\n").filter((line) => line.includes("babylon-clipmaps") || line.startsWith("error"))).toEqual(
        [],
    );
});

test("an install from a git URL gives the same files as the packed one", async () => {
    // A snapshot of the working tree, so that uncommitted changes are tested too.
    const repository = path.join(scratch, "repository");
    for (const file of (await run("git ls-files -z --cached --others --exclude-standard"))
        .split("\0")
        .filter(fs.existsSync)) {
        fs.cpSync(file, path.join(repository, file));
    }
    await run(
        "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm test",
        repository,
    );
    await run(`npm install --legacy-peer-deps "git+${pathToFileURL(repository)}"`, gitApp);
    const contents = (folder) => {
        const dist = path.join(folder, "node_modules/babylon-clipmaps/dist");
        const names = fs.readdirSync(dist, { recursive: true }).filter((name) => /\.(js|ts)$/.test(name));
        return Object.fromEntries(names.map((name) => [name, fs.statSync(path.join(dist, name)).size]));
    };
    expect(contents(gitApp)).toEqual(contents(app));
});
