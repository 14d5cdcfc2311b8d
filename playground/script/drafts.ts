import type { IScript } from "./scripts.js";

const runningKey = "script running";
const keyOf = ({ id }: IScript): string => `script ${id}`;

/** Gives `undefined` where the browser denies storage, or has no room. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
    try {
        return use(localStorage);
    } catch {
        return undefined;
    }
}

/** A script as the reader left it. */
export function loadDraft(script: IScript): string {
    return withStorage((storage) => storage.getItem(keyOf(script))) ?? script.code;
}

/** Says whether the browser has kept it. */
export function saveDraft(script: IScript, code: string): boolean {
    const key = keyOf(script);
    return !!withStorage((storage) => {
        if (code === script.code) {
            storage.removeItem(key);
        } else {
            storage.setItem(key, code);
        }
        return true;
    });
}

/** A page that hangs never takes this mark off, so a kept script with an endless loop can be opened and mended. */
export function markRunning(script: IScript): void {
    withStorage((storage) => storage.setItem(runningKey, script.id));
    window.onpagehide = () => withStorage((storage) => storage.removeItem(runningKey));
}

export function mayHaveHung(script: IScript): boolean {
    return withStorage((storage) => storage.getItem(runningKey)) === script.id && loadDraft(script) !== script.code;
}
