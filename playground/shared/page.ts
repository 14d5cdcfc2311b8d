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

/** The page's parameter of a menu's name, if it is one of that menu's choices. */
export function chosenIn(menu: HTMLSelectElement): string | undefined {
    const query = new URLSearchParams(location.search);
    return Array.from(menu.options).find(({ value }) => value === query.get(menu.id))?.value;
}

export function foldPanelsIfCramped(): void {
    if (matchMedia("(max-width: 520px), (pointer: coarse) and (max-height: 520px)").matches) {
        document.querySelectorAll("details").forEach((panel) => (panel.open = false));
    }
}
