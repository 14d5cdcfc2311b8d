import { common } from "../../jest.config.js";

export default { ...common, rootDir: "../..", testMatch: ["<rootDir>/tests/package/*.test.ts"], testTimeout: 900_000 };
