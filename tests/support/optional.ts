import { describe } from "@jest/globals";

/** `describe` for tests that need what a machine may lack. They are skipped with a notice there, but never in CI. */
export function describeIfPresent(isPresent, notice) {
    if (!isPresent) {
        if (process.env.CI) {
            throw new Error(notice);
        }
        process.stderr.write(`SKIPPING some tests. ${notice}\n`);
    }
    return isPresent ? describe : describe.skip;
}
