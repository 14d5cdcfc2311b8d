import esbuild from "esbuild";
import fs from "node:fs";
import path from "node:path";

const isRelative = (specifier) => specifier.startsWith(".");
export const specifierOf = (file, importer) =>
    path
        .relative(path.dirname(importer), file)
        .replaceAll(path.sep, "/")
        .replace(/^(?!\.)/, "./");

/** For each module by its absolute path, the names that it `exports` and the modules that it `imports` as it loads. */
export async function graphOf(files, outdir) {
    const options = { outdir, outbase: outdir, format: "esm", tsconfigRaw: {}, write: false, metafile: true };
    const { metafile } = await esbuild.build({ entryPoints: files, ...options });
    const describe = ([file, { exports, imports }]) => {
        const loaded = imports.filter((each) => each.kind === "import-statement" && isRelative(each.path));
        return [path.resolve(file), { exports, imports: loaded.map((each) => path.resolve(file, "..", each.path)) }];
    };
    return new Map(Object.entries(metafile.outputs).map(describe));
}

/** Some modules and all that loads with them. */
export function loadedWith(graph, roots) {
    const loaded = new Set(roots.map((file) => path.resolve(file)));
    loaded.forEach((file) => graph.get(file).imports.forEach((each) => loaded.add(each)));
    return loaded;
}

/** Has a module import from the joined file, as a bundler would keep even an empty module that has side effects. */
function redirect(file, aliases, outfile) {
    const statement = /^(?:(import|export) \{([^}]*)\} from|import) "(\.[^"]*)";/gm;
    const code = fs.readFileSync(file, "utf8").replace(statement, (all, keyword, list, specifier) => {
        const names = aliases.get(path.resolve(file, "../", specifier));
        if (!names) {
            return all;
        }
        const renamed = list?.replace(/([\w$]+)( as [\w$]+)?/g, (whole, name, local = ` as ${name}`) =>
            names.get(name) === name ? whole : names.get(name) + local,
        );
        return `${keyword ? `${keyword} {${renamed}} from` : "import"} "${specifierOf(outfile, file)}";`;
    });
    fs.writeFileSync(file, code);
}

/** Moves the code of some modules into one file. Each is left with its exports, which it passes on from there. */
export async function joinModulesAsync(graph, members, outfile) {
    const taken = new Set();
    const aliasOf = (name) => (taken.has(name) ? aliasOf(`${name}_`) : taken.add(name) && name);
    const aliases = new Map(
        members.map((file) => [file, new Map(graph.get(file).exports.map((name) => [name, aliasOf(name)]))]),
    );
    const passOn = (pairs, file, importer) =>
        `export { ${pairs.map((pair) => [...new Set(pair)].join(" as ")).join(", ")} } from "${specifierOf(file, importer)}";\n`;

    const resolve = ({ path: specifier, resolveDir }) => {
        const file = path.resolve(resolveDir, specifier);
        return members.includes(file)
            ? { path: file, sideEffects: true }
            : { path: isRelative(specifier) ? specifierOf(file, outfile) : specifier, external: true };
    };
    const contents = members.map((file) => passOn([...aliases.get(file)], file, outfile)).join("");
    await esbuild.build({
        stdin: { contents, resolveDir: path.dirname(outfile) },
        plugins: [{ name: "members", setup: (build) => build.onResolve({ filter: /./ }, resolve) }],
        outfile,
        bundle: true,
        format: "esm",
        sourcemap: true,
        tsconfigRaw: {},
        charset: "utf8",
        minifySyntax: true,
    });
    for (const file of graph.keys()) {
        if (aliases.has(file)) {
            const pairs = [...aliases.get(file)].map((pair) => pair.toReversed());
            fs.writeFileSync(file, passOn(pairs, outfile, file));
            fs.rmSync(`${file}.map`, { force: true });
        } else {
            redirect(file, aliases, outfile);
        }
    }
}
