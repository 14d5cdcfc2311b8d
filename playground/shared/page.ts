export const element = <T extends HTMLElement>(selector: string): T => document.querySelector<T>(selector)!;

export const isAbort = (error: unknown): boolean => error instanceof Error && error.name === "AbortError";

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Shows a fault in the page's `#error`, until it is dismissed. */
export function showError(error: unknown): void {
    if (!isAbort(error)) {
        const banner = element("#error");
        const dismiss = Object.assign(document.createElement("button"), { type: "button", ariaLabel: "Dismiss" });
        dismiss.className = "dismiss";
        dismiss.onclick = () => (banner.hidden = true);
        banner.replaceChildren(dismiss, messageOf(error));
        banner.hidden = false;
    }
}
