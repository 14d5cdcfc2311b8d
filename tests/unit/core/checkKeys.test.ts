import { describe, expect, test } from "@jest/globals";
import { checkKeys } from "../../../src/core/checkKeys.js";

describe("checkKeys", () => {
    const checked = (options) => checkKeys("A brush", options, ["size", "soft"]);

    test("gives back options that are all known", () => {
        const options = { soft: 1 };
        expect(checked(options)).toBe(options);
    });

    test("names an unknown option, and lists the known ones", () => {
        expect(() => checked({ size: 1, sfot: 1 })).toThrow('A brush has no option "sfot". It takes size, soft.');
    });

    test.each([null, 3, "soft", [1]])("refuses %j, which is no object of options", (options) => {
        expect(() => checked(options)).toThrow("options must be an object");
    });
});
