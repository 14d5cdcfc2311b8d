export const element = <T extends HTMLElement>(selector: string): T => document.querySelector<T>(selector)!;

/** Shows a fault in the page's `#error`. */
export function showError(error: unknown): void {
    if (!(error instanceof Error && error.name === "AbortError")) {
        const textContent = error instanceof Error ? error.message : String(error);
        Object.assign(element("#error"), { hidden: false, textContent });
    }
}
