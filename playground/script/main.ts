import { showNav } from "../shared/nav.js";
import { element, showError } from "../shared/page.js";
import { CodeEditor } from "./codeEditor.js";
import { Draft, markRunning, mayHaveHung } from "./drafts.js";
import { runScript, stopScript } from "./runScript.js";
import { examples, findScriptAsync, keysOf, linkToAsync, listScripts, type IScript } from "./scripts.js";

const picker = element<HTMLSelectElement>("#example");
const reset = element<HTMLButtonElement>("#reset");
const result = element("#result");

let draft: Draft | undefined;
let editor: CodeEditor | undefined;

function run(): void {
    const { code } = editor!;
    const shown = new Set<string>();
    element("#error").hidden = true;
    element("#keys").textContent = keysOf(code);
    editor!.clearFault();
    markRunning(draft!);
    runScript(code, result, (message, line) => {
        // Later errors mostly follow from the first, or repeat it.
        if (element("#error").hidden && !shown.has(message)) {
            shown.add(message);
            showError(line ? `Line ${line}: ${message}` : message);
            if (line && editor!.code === code) {
                editor!.markFault(line, message);
            }
        }
    });
}

function hold(textContent: string): void {
    element("#keys").textContent = "";
    stopScript(result, Object.assign(document.createElement("p"), { textContent }));
}

function showList(): void {
    if (draft) {
        picker.replaceChildren(...Array.from(listScripts(draft), ([id, title]) => new Option(title, id)));
        picker.value = draft.id;
    }
}

function keep(code: string): void {
    const { id } = draft!;
    if (!draft!.save(code)) {
        showError("This browser does not let the page keep your changes. Press Share for a link that holds them.");
    }
    if (draft!.id !== id) {
        history.replaceState(null, "", `#${draft!.id}`);
        showList();
        showError("Another tab has changed this script, so yours is now a copy. The list has both.");
    }
}

function open(opened: IScript): void {
    const isFirst = !draft;
    draft = new Draft(opened);
    editor?.dispose();
    editor = new CodeEditor(element("#code"), draft.code, (code) => {
        reset.disabled = code === opened.code;
        element("#link").hidden = true;
        keep(code);
    });
    reset.disabled = editor.code === opened.code;
    element("#error").hidden = element("#link").hidden = true;
    if (opened.isShared) {
        hold("This script came in a link, and can do all that this page can. Read it, and press Run if you trust it.");
    } else if (isFirst && mayHaveHung(draft)) {
        hold("This script is running in another tab, or hung the page last time. Press Run to start it.");
    } else {
        run();
    }
    showList();
}

async function followAddressAsync(): Promise<void> {
    const { hash } = location;
    try {
        const found = await findScriptAsync(hash);
        if (hash === location.hash) {
            open(found);
        }
    } catch (error) {
        if (!draft) {
            open(examples[0]);
        }
        showError(error);
    }
}

async function shareAsync(): Promise<void> {
    const field = element<HTMLInputElement>("#link input");
    field.value = await linkToAsync(editor!.code);
    element("#link").hidden = false;
    field.select();
    const note = element("#link span");
    note.textContent = "Link:";
    // Where the clipboard is denied, the link is left selected.
    await navigator.clipboard?.writeText(field.value).then(
        () => (note.textContent = "Copied:"),
        () => {},
    );
}

showNav();
picker.onchange = () => (location.hash = picker.value);
reset.onclick = () => {
    if (confirm("Discard your changes to this script?")) {
        const { code, isShared } = draft!.script;
        editor!.replace(code);
        if (!isShared) {
            run();
        }
    }
};
element("#run").onclick = run;
element("#share").onclick = () => shareAsync().catch(showError);
document.onkeydown = (event) => void (event.altKey && event.key === "Enter" && run());
addEventListener("storage", showList);
addEventListener("hashchange", followAddressAsync);
void followAddressAsync();
