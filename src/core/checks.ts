/** Text for a message, without the URLs in it, since a URL can hold a key. */
export function withoutUrls(text: string): string {
    return text.replace(/\S+/g, (word) => (/:\/\/|\?[^=]+=|\{[xyz]\}/i.test(word) ? "…" : word));
}

/** Why a request failed, in words that hold no key. Browsers and Node quote the header that they refuse. */
export function reasonOf(thrown: unknown): string {
    const { message } = toError(thrown);
    return /header|bytestring|invalid value/i.test(message) ? invalidHeader : withoutUrls(message);
}

export const invalidHeader = "a header is not valid: look for a line break, or a letter beyond ASCII, in its value";

/** A value as an error message shows it. */
export function show(value: unknown): string {
    if (typeof value === "string") {
        return JSON.stringify(withoutUrls(value));
    }
    if (Array.isArray(value)) {
        return value.length > 4 ? `an array of ${value.length} items` : `[${value.map(show).join(", ")}]`;
    }
    return typeof value === "object" && value
        ? `a value of type ${value.constructor?.name ?? "Object"}`
        : String(value);
}

/** Refuses an option, giving what was expected and what was received. */
export function check(isValid: boolean, option: string, expected: string, received: unknown): asserts isValid {
    if (!isValid) {
        throw new RangeError(`${option} must be ${expected}, but it is ${show(received)}.`);
    }
}

/** Whether a value has named members: neither `null` nor an array. */
export const isObject = (value: unknown): value is object =>
    typeof value === "object" && !!value && !Array.isArray(value);

export function checkInteger(option: string, value: number, lowest: number, highest: number): void {
    const isValid = Number.isInteger(value) && value >= lowest && value <= highest;
    check(isValid, option, `a whole number from ${lowest} to ${highest}`, value);
}

/** Refuses a name that shader code could not use. */
export function checkIdentifier(option: string, name: string): string {
    check(typeof name === "string" && /^[a-z]\w*$/i.test(name), option, "an identifier", name);
    return name;
}

export function checkPositive(option: string, value: number): void {
    check(Number.isFinite(value) && value > 0, option, "a number above 0", value);
}

/** Users' functions, and some decoders, throw strings. */
export function toError(thrown: unknown): Error {
    return thrown instanceof Error ? thrown : new Error((thrown as Error | undefined)?.message ?? String(thrown));
}

/** What a promise that is still pending at disposal rejects with. */
export function abortError(what: string): Error {
    return new DOMException(`${what} was disposed.`, "AbortError");
}

export function checkFinite(option: string, value: number): void {
    check(Number.isFinite(value), option, "a finite number", value);
}

/** Refuses a value that stands where an object of options should, and would be read as no options at all. */
export function checkOptions<T extends object>(options: T): T {
    check(isObject(options), "options", "an object", options);
    return options;
}
