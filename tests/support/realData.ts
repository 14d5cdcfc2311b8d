import fs from "node:fs";
import path from "node:path";
import { describeIfPresent } from "./optional.js";

export const dataFolder = path.resolve(process.env.CLIPMAPS_TEST_DATA ?? "../shared/data");

/** `describe` for tests that read real elevation files, which are not part of the repository. */
export const describeWithData = describeIfPresent(
    fs.existsSync(path.join(dataFolder, "expected.json")),
    `The real data folder ${dataFolder} is absent; set CLIPMAPS_TEST_DATA.`,
);
