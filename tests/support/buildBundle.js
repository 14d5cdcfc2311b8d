// Runs once before the browser tests, which load the library as users of the UMD bundle do.
import path from "node:path";
import { promisify } from "node:util";
import webpack from "webpack";
import { chromiumPath } from "../../scripts/chromium.js";
import { umd } from "../../webpack.config.js";

export default async function buildBundle() {
    chromiumPath();
    const stats = await promisify(webpack)({
        ...umd,
        devtool: false,
        optimization: { minimize: false },
        output: { ...umd.output, path: path.join(umd.context, ".cache/umd") },
    });
    if (stats.hasErrors()) {
        throw new Error(stats.toString("errors-only"));
    }
}
