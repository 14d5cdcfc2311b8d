// A webpack loader that strips types with esbuild, for the bundles that somebody waits for. `npm run check` checks them.
import { transform } from "esbuild";

export const typescriptOptions = {
    loader: "ts",
    target: "es2022",
    tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
};

export default async function typescriptLoader(source) {
    return (await transform(source, { ...typescriptOptions, sourcefile: this.resourcePath })).code;
}
