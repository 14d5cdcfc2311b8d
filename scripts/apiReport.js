// Compares what the built entry points export with the reports in api/. With --update, rewrites the reports.
import fs from "node:fs";
import path from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";

const root = path.resolve(import.meta.dirname, "..");
const manifest = path.join(root, "package.json");
const entries = Object.entries(JSON.parse(fs.readFileSync(manifest, "utf8")).exports).filter(([, { types }]) => types);

fs.mkdirSync(path.join(root, "api"), { recursive: true });
for (const [entry, { types }] of entries) {
    const configObject = {
        projectFolder: root,
        mainEntryPointFilePath: path.join(root, types),
        newlineKind: "lf",
        compiler: { tsconfigFilePath: path.join(root, "tsconfig.build.json"), skipLibCheck: true },
        apiReport: {
            enabled: true,
            reportFileName: entry.slice(2) || "index",
            reportFolder: path.join(root, "api"),
            reportTempFolder: path.join(root, ".cache/api"),
            includeForgottenExports: true,
        },
    };
    const config = ExtractorConfig.prepare({ configObject, packageJsonFullPath: manifest });
    const localBuild = process.argv.includes("--update");
    const { apiReportChanged } = Extractor.invoke(config, {
        localBuild,
        messageCallback: (message) => (message.handled = true),
    });
    if (apiReportChanged && !localBuild) {
        console.error(`The exports of "${entry}" have changed. If that is meant, run: npm run api`);
        process.exitCode = 1;
    }
}
