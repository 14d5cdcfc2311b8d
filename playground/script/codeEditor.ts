import { javascript } from "@codemirror/lang-javascript";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { oneDark } from "@codemirror/theme-one-dark";
import { basicSetup, EditorView } from "codemirror";

/** One script's editor, with an undo history of its own. */
export class CodeEditor {
    private readonly view: EditorView;

    public constructor(parent: HTMLElement, code: string, onChange: (code: string) => void) {
        const listener = EditorView.updateListener.of(({ docChanged }) => docChanged && onChange(this.code));
        const label = EditorView.contentAttributes.of({ "aria-label": "Script" });
        const extensions = [basicSetup, javascript(), oneDark, lintGutter(), EditorView.lineWrapping, listener, label];
        this.view = new EditorView({ parent, doc: code, extensions });
    }

    public get code(): string {
        return this.view.state.doc.toString();
    }

    /** As one step of undo. */
    public replace(insert: string): void {
        this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert }, userEvent: "replace" });
        this.view.focus();
    }

    /** Underlines a line. Errors can come at any moment, so the selection is left alone, and a typist's view too. */
    public markFault(line: number, message: string): void {
        const { view } = this;
        const { from, to } = view.state.doc.line(Math.min(line, view.state.doc.lines));
        view.dispatch(setDiagnostics(view.state, [{ from, to, message, severity: "error" }]), {
            effects: view.hasFocus ? [] : EditorView.scrollIntoView(from, { y: "center" }),
        });
    }

    public clearFault(): void {
        this.view.dispatch(setDiagnostics(this.view.state, []));
    }

    public dispose(): void {
        this.view.destroy();
    }
}
