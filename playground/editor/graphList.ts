import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { checkClassesIn, readSaved, type ISavedGraph } from "../../src/blocks/savedGraph.js";

const prefix = "clipmaps graph: ";
const openKey = "clipmaps open graph";

/** What a graph does, without its layout, its ids, or what a build notes in it. */
function contentOf(graph: ISavedGraph): string {
    const ids = graph.blocks.map(({ id }) => id);
    const isIgnored = /^(id|uniqueId|editorData|outputNodes|outputs|target|isExposedOnFrame|exposedPortPosition)$/;
    return JSON.stringify(graph, (key, value) =>
        isIgnored.test(key) ? undefined : key === "targetBlockId" ? ids.indexOf(value) : value,
    );
}

const numberOf = (name: string): number => Number(name.split(" ").at(-1));

/** The names of the user's graphs in this browser, oldest first. */
const keptNames = (): string[] =>
    Object.keys(localStorage)
        .filter((key) => key.startsWith(prefix))
        .map((key) => key.slice(prefix.length))
        .sort((a, b) => numberOf(a) - numberOf(b));

/** The list of starter graphs and of the user's own. The first change to a starter makes it a new one of those. */
export class GraphList {
    /** The name of each graph that has been chosen here, by its content then or since. Undo can bring any back. */
    private readonly names = new Map<string, string>();
    /** Each kept graph as this tab last read or wrote it. */
    private readonly seen = new Map<string, string | null>();
    private name = "";
    private written = "";
    private isBranching = false;

    public constructor(
        private readonly menu: HTMLSelectElement,
        private readonly material: NodeMaterial,
        private readonly starters: Record<string, () => ISavedGraph>,
    ) {}

    /** Opens the graph of the last visit. If that throws, the first starter is left open. */
    public reopen(load: (graph: ISavedGraph) => void): void {
        const all = this.allNames();
        try {
            this.open(all.find((name) => name === localStorage.getItem(openKey)) ?? all[0], load);
        } catch (error) {
            this.open(all[0], load);
            throw error;
        }
    }

    /** Hands a graph to `load`, which puts it in the material. */
    public open(name: string, load: (graph: ISavedGraph) => void): void {
        this.keep();
        const stored = localStorage.getItem(prefix + name);
        const graph = this.starters[name]?.() ?? readSaved(stored ?? "");
        checkClassesIn(graph);
        load(graph);
        if (this.isChangedElsewhere(name)) {
            this.forgetContentOf(name);
        }
        this.seen.set(name, stored);
        const loaded = this.material.serialize();
        this.names.set(contentOf(loaded), name);
        this.written = JSON.stringify(loaded);
        this.select(name);
    }

    /** Stores the material's graph, if it has changed in this tab, and never over another tab's work. */
    public keep(): void {
        const graph = this.material.serialize();
        const json = JSON.stringify(graph);
        if (!this.name || json === this.written) {
            return;
        }
        this.written = json;
        const content = contentOf(graph);
        const isNew = this.isBranching || this.name in this.starters;
        const wanted = this.names.get(content) ?? (isNew ? this.newName() : this.name);
        const name = this.isChangedElsewhere(wanted) ? this.newName() : wanted;
        if (!(name in this.starters)) {
            this.write(name, json);
            this.forgetContentOf(name);
            this.names.set(content, name);
        }
        this.select(name);
    }

    /** Takes the open graph out of the list, and opens the first starter. */
    public forget(load: (graph: ISavedGraph) => void): void {
        const { name } = this;
        this.open(this.allNames()[0], load);
        if (this.isChangedElsewhere(name)) {
            throw new Error(`Another tab has changed ${name}, so it is still kept. Open it again to forget it.`);
        }
        localStorage.removeItem(prefix + name);
        this.forgetContentOf(name);
        this.select(this.name);
    }

    /** Makes the next change a new graph. */
    public branch(): void {
        this.isBranching = true;
    }

    private isChangedElsewhere(name: string): boolean {
        const stored = localStorage.getItem(prefix + name);
        return stored !== null && stored !== this.seen.get(name);
    }

    private forgetContentOf(name: string): void {
        this.names.forEach((each, content) => each === name && this.names.delete(content));
    }

    private allNames(): string[] {
        return [...Object.keys(this.starters), ...keptNames()];
    }

    private newName(): string {
        return `Your graph ${numberOf(keptNames().at(-1) ?? "0") + 1}`;
    }

    private write(name: string, json: string): void {
        try {
            localStorage.setItem(prefix + name, json);
            this.seen.set(name, json);
        } catch {
            throw new Error("The browser has no room to keep this graph. Save it, or forget some others.");
        }
    }

    private select(name: string): void {
        const names = this.allNames();
        if (name !== this.name || names.length !== this.menu.length) {
            this.menu.replaceChildren(...names.map((each) => new Option(each)));
        }
        this.isBranching &&= name === this.name;
        this.menu.value = this.name = name;
        this.menu.classList.toggle("own", !(name in this.starters));
        localStorage.setItem(openKey, name);
    }
}
