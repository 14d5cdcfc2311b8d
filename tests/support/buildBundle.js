// Runs once before the browser tests, which load the library as users of the UMD bundle do.
import path from "node:path";
import { promisify } from "node:util";
import webpack from "webpack";
import { chromiumPath } from "../../scripts/chromium.js";
import { pageScripts } from "../../webpack.config.js";

export default async function buildBundle() {
    chromiumPath();
    const folder = path.resolve(".cache/umd");
    const stats = await promisify(webpack)(
        pageScripts.map((config) => ({ ...config, output: { ...config.output, path: folder } })),
    );
    if (stats.hasErrors()) {
        throw new Error(stats.toString("errors-only"));
    }
}
