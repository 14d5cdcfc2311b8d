// Otherwise each worker keeps a process of esbuild, which outlives a worker that is slow to end, and holds its pipes open.
process.env.ESBUILD_WORKER_THREADS = "0";

export const common = {
    extensionsToTreatAsEsm: [".ts"],
    testEnvironment: "<rootDir>/tests/support/environment.js",
    moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
    transform: { "\\.ts$": "<rootDir>/tests/support/transformer.js" },
};

export default {
    forceExit: true,
    testTimeout: 180_000,
    // A test waits for timers and for other processes some of the time, so two would leave part of two cores idle.
    maxWorkers: 3,
    testSequencer: "<rootDir>/tests/support/sequencer.js",
    projects: [
        { ...common, displayName: "unit", testMatch: ["<rootDir>/tests/unit/**/*.test.ts"] },
        { ...common, displayName: "integration", testMatch: ["<rootDir>/tests/integration/**/*.test.ts"] },
        {
            ...common,
            displayName: "browser",
            testMatch: ["<rootDir>/tests/browser/**/*.test.ts"],
            globalSetup: "<rootDir>/tests/support/buildBundle.js",
        },
    ],
};
