/// <reference types="webpack/module" />
import { javascript } from "@codemirror/lang-javascript";
import { oneDark } from "@codemirror/theme-one-dark";
import { basicSetup, EditorView } from "codemirror";
import { showNav } from "../shared/nav.js";
import { runScript } from "./runScript.js";

/** The examples name the server by its usual address, which changes when that port is taken. */
const usualOrigin = "http://127.0.0.1:8080";

const files = import.meta.webpackContext("../examples", { regExp: /^\.\/.+\.js$/ });
/** By file name, with the first one first. Each starts with a comment that is its title. */
const examples = new Map(
    files
        .keys()
        .map((key): [string, string] => [key.slice(2, -3), String(files(key)).replaceAll(usualOrigin, location.origin)])
        .sort(([a], [b]) => Number(b === "terrain") - Number(a === "terrain")),
);

const picker = document.querySelector<HTMLSelectElement>("#example")!;
const errorPanel = document.querySelector<HTMLElement>("#error")!;
const editor = new EditorView({
    parent: document.querySelector("#code")!,
    extensions: [basicSetup, javascript(), oneDark],
});

function showError(message: string, line: number | null): void {
    const { doc } = editor.state;
    const at = line && doc.line(Math.min(line, doc.lines));
    Object.assign(errorPanel, { hidden: false, textContent: at ? `Line ${at.number}: ${message}` : message });
    if (at) {
        editor.dispatch({ selection: { anchor: at.from, head: at.to }, scrollIntoView: true });
    }
}

function run(): void {
    errorPanel.hidden = true;
    runScript(editor.state.doc.toString(), document.querySelector("#result")!, showError);
}

function openExample(): void {
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: examples.get(picker.value) } });
    history.replaceState(null, "", `#${picker.value}`);
    run();
}

showNav();
for (const [name, code] of examples) {
    picker.append(new Option(/^\/\/ (.+)/.exec(code)?.[1] ?? name, name, false, location.hash === `#${name}`));
}
picker.onchange = openExample;
document.querySelector<HTMLElement>("#run")!.onclick = run;
document.onkeydown = (event) => void (event.altKey && event.key === "Enter" && run());
openExample();
