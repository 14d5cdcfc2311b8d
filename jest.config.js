export const common = {
    extensionsToTreatAsEsm: [".ts"],
    testEnvironment: "<rootDir>/tests/support/environment.js",
    moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
    transform: { "\\.ts$": "<rootDir>/tests/support/transformer.js" },
};

export default {
    testTimeout: 180_000,
    // A browser that renders in software keeps little more than one core busy.
    maxWorkers: 2,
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
