import { checkOptions, show } from "./checks.js";

/**
 * A message about the first option that is not known, if any.
 * @param owner what takes the options, as a message starts with it: "A spline"
 */
export function findUnknownKey<T extends object>(
    owner: string,
    options: T,
    known: readonly (keyof T)[],
): string | null {
    const key = Object.keys(checkOptions(options)).find((each) => !known.includes(each as keyof T));
    return key === undefined ? null : `${owner} has no option ${show(key)}. It takes ${known.join(", ")}.`;
}

/** Refuses an option that is not known, as a misspelt one would be ignored in silence. */
export function checkKeys<T extends object>(owner: string, options: T, known: readonly (keyof T)[]): T {
    const message = findUnknownKey(owner, options, known);
    if (message) {
        throw new RangeError(message);
    }
    return options;
}
