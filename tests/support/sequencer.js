import { relative } from "node:path";
import TestSequencer from "@jest/test-sequencer";

/**
 * Files that take long for their size, which is all that Jest knows of a file in its first run. One playground starts
 * before the others, which then find its bundles in webpack's cache.
 */
const slowestFirst = [
    /playgroundScript/,
    /browser.(editor|passes)/,
    /browser.playground/,
    /browser/,
    /integration/,
    /./,
];
const rank = ({ path }) => slowestFirst.findIndex((pattern) => pattern.test(relative(".", path)));

/** Leaves the quick files for last, so that no worker is idle while another finishes a slow one. */
export default class extends TestSequencer {
    sort(tests) {
        return super.sort(tests).sort((a, b) => rank(a) - rank(b));
    }
}
