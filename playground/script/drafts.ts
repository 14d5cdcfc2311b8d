import type { IScript } from "./scripts.js";

const runningKey = "script running";
const prefix = "script ";

/** Gives `undefined` where the browser denies storage, or has no room. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
    try {
        return use(localStorage);
    } catch {
        return undefined;
    }
}

const readDraft = (id: string): string | undefined =>
    withStorage((storage) => storage.getItem(prefix + id)) ?? undefined;

/** A copy has the id of its script, and a number. */
export function splitId(id: string): { original: string; copy?: string } {
    const [, original, copy] = /^(.*?)(?:~(\d+))?$/s.exec(id)!;
    return { original, copy };
}

/** Every changed script that the browser keeps. */
export function keptDrafts(): { id: string; code: string }[] {
    return (withStorage(Object.keys) ?? [])
        .filter((key) => key.startsWith(prefix) && key !== runningKey)
        .map((key) => key.slice(prefix.length))
        .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
        .map((id) => ({ id, code: readDraft(id) ?? "" }));
}

/** A script as the reader left it. */
export class Draft {
    /** Becomes that of a copy, rather than write over what another tab has kept. */
    public id: string;
    /** As this tab last read or wrote it. */
    public code: string;

    public constructor(public readonly script: IScript) {
        this.id = script.id;
        this.code = readDraft(script.id) ?? script.code;
    }

    /** Says whether the browser has kept it. */
    public save(code: string): boolean {
        const isOriginal = code === this.script.code;
        if (![undefined, this.code, code].includes(readDraft(this.id))) {
            if (isOriginal) {
                return true;
            }
            this.id = this.freeCopyId();
        }
        return !!withStorage((storage) => {
            if (isOriginal) {
                storage.removeItem(prefix + this.id);
            } else {
                storage.setItem(prefix + this.id, code);
            }
            this.code = code;
            return true;
        });
    }

    private freeCopyId(copy = 1): string {
        const id = `${splitId(this.id).original}~${copy}`;
        return readDraft(id) === undefined ? id : this.freeCopyId(copy + 1);
    }
}

/** A page that hangs never takes this mark off, so a kept script with an endless loop can be opened and mended. */
export function markRunning({ id }: Draft): void {
    withStorage((storage) => storage.setItem(runningKey, id));
    window.onpagehide = () => withStorage((storage) => storage.removeItem(runningKey));
}

export function mayHaveHung({ id, code, script }: Draft): boolean {
    return withStorage((storage) => storage.getItem(runningKey)) === id && code !== script.code;
}
