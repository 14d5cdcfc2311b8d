import { fileOptions, fileOptionsIn, type FileOptions } from "../shared/heights.js";
import { element } from "../shared/page.js";

const form = element<HTMLFormElement>("#options");

/** The options that a message of the library's asks for or refuses. */
export function optionsNamedIn(message: string): string[] {
    const advice = message.match(/\b[Ss]et .*|\w+(?= must be)/g)?.join(" ") ?? "";
    return advice.match(/\w+/g)?.filter((word) => Object.hasOwn(fileOptions, word)) ?? [];
}

/** Offers a field for each of `names`, and for each option that has a value. With none, the form is hidden. */
export function offerOptions(
    caption: string,
    names: string[],
    values: FileOptions,
    onSubmit: (options: FileOptions) => void,
): void {
    const offered = Object.entries(fileOptions).filter(([name]) => names.includes(name) || name in values);
    const labels = offered.map(([name, kind]) => {
        const label = document.createElement("label");
        label.append(name, Object.assign(createField(kind), { name, value: values[name as keyof FileOptions] ?? "" }));
        return label;
    });
    const submit = Object.assign(document.createElement("button"), { textContent: "Open with these" });
    form.replaceChildren(Object.assign(document.createElement("p"), { textContent: caption }), ...labels, submit);
    form.hidden = labels.length === 0;
    form.onsubmit = (event) => {
        event.preventDefault();
        onSubmit(fileOptionsIn(new FormData(form)));
    };
}

function createField(kind: (typeof fileOptions)[keyof FileOptions]): HTMLInputElement | HTMLSelectElement {
    if (Array.isArray(kind)) {
        const menu = document.createElement("select");
        menu.append(...["", ...kind].map((choice) => new Option(String(choice))));
        return menu;
    }
    return Object.assign(document.createElement("input"), kind === Number && { type: "number", step: "any" });
}
