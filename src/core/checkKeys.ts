import { checkOptions, show } from "./checks.js";

/**
 * Refuses an option that is not known, as a misspelt one would be ignored in silence.
 * @param owner what takes the options, as a message starts with it: "A spline"
 */
export function checkKeys<T extends object>(owner: string, options: T, known: readonly (keyof T)[]): T {
    for (const key of Object.keys(checkOptions(options))) {
        if (!known.includes(key as keyof T)) {
            throw new RangeError(`${owner} has no option ${show(key)}. It takes ${known.join(", ")}.`);
        }
    }
    return options;
}
