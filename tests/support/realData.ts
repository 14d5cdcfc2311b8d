import fs from "node:fs";
import path from "node:path";
import { describe } from "@jest/globals";

export const dataFolder = path.resolve(process.env.CLIPMAPS_TEST_DATA ?? "../shared/data");

const isPresent = fs.existsSync(path.join(dataFolder, "expected.json"));
if (!isPresent) {
    const notice = `The real data folder ${dataFolder} is absent; set CLIPMAPS_TEST_DATA.`;
    if (process.env.CI) {
        throw new Error(notice);
    }
    process.stderr.write(`SKIPPING the tests on real data. ${notice}\n`);
}

/** `describe` for tests that read real elevation files, which are not part of the repository. */
export const describeWithData = isPresent ? describe : describe.skip;
