// A webpack loader that strips types with esbuild, for the bundles that somebody waits for. `npm run check` checks them.
import { transform } from "esbuild";

export default async function typescriptLoader(source) {
    const options = {
        loader: "ts",
        target: "es2022",
        tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
    };
    return (await transform(source, { ...options, sourcefile: this.resourcePath })).code;
}
