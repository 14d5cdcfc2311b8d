import fs from "node:fs";
import { expect, test } from "@jest/globals";
import semver from "semver";

const packages = Object.entries(JSON.parse(fs.readFileSync("package-lock.json", "utf8")).packages);

test.each([
    ["docs/command-line.md", ({ dev }) => !dev],
    ["README.md", () => true],
])("no package needs a newer Node than %s names", (page, isNeeded) => {
    const [, version] = /Node\s+(\d+\.\d+)\s+or\s+later/.exec(fs.readFileSync(page, "utf8"));
    const tooNew = packages.filter(
        ([, each]) => isNeeded(each) && !semver.satisfies(`${version}.0`, each.engines?.node ?? "*"),
    );
    expect(tooNew.map(([name]) => name)).toEqual([]);
});
