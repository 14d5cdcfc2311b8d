import { abortable, backOff, sleepAsync } from "./async.js";
import { rephrase, TransientError } from "./errors.js";

/** Opening gives up after this many passing faults, so that a wrong address is soon reported. */
const mostTries = 4;

/** Opens something through passing faults, and puts its name before any other. */
export async function tryToOpenAsync<T>(name: string, openAsync: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    for (let tries = 1; ; tries++) {
        try {
            return await abortable(openAsync(), signal);
        } catch (error) {
            signal?.throwIfAborted();
            if (!(error instanceof TransientError) || tries === mostTries) {
                throw rephrase(error, (message) => `Cannot open ${name}. ${message}`);
            }
            await sleepAsync(backOff(tries, Infinity), signal);
        }
    }
}
