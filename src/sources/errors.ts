/** A failure that is likely to pass, such as an outage, as opposed to a fault in the data. */
export class TransientError extends Error {}

/** The request got no answer that could be read, as when a server leaves the CORS headers off its 404. */
export class NoAnswerError extends TransientError {}

/** The server answered with a status that refuses the request. */
export class StatusError extends Error {
    public constructor(public readonly status: number) {
        const cure = status === 401 || status === 403 ? " Check the key, or add headers with the fetch option." : "";
        super(`The server answered HTTP ${status}.${cure}`);
    }
}

/** Puts a subject before an error's message, and keeps its kind. Aborts pass unchanged. */
export function rephrase(error: unknown, phrase: (message: string) => string): unknown {
    if (!(error instanceof Error) || error.name === "AbortError") {
        return error;
    }
    const Kind = [TransientError, RangeError].find((each) => error instanceof each) ?? Error;
    return new Kind(phrase(error.message));
}

/** Says what a decoder's failure means, since its own words rarely do. */
export function orDamagedAsync<T>(what: string, decoding: Promise<T>): Promise<T> {
    return decoding.catch((error) => {
        const phrase = (message: string): string =>
            `${what} is truncated, damaged or of an unsupported kind (${message}).`;
        throw error instanceof TransientError ? error : rephrase(error, phrase);
    });
}
