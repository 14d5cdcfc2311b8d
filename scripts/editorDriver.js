// Works the Node Material Editor with a real mouse, for the tests and for the docs' pictures.
import fs from "node:fs";

const exactly = (text) => new RegExp(`^${text.replace(/[()]/g, "\\$&")}$`);

async function centreOf(locator) {
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
}

export class EditorDriver {
    constructor(page) {
        this.page = page;
        this.canvas = page.locator("#graph-canvas");
        this.nodes = page.locator("#graph-canvas-container > *");
        this.preview = page.locator("#preview-canvas");
    }

    paletteEntry(name) {
        return this.page.locator(".draggableLine", { hasText: exactly(name) });
    }

    /** The newest node of a name. */
    node(name) {
        return this.nodes.filter({ has: this.page.locator(`[class*=header__][title="${name}"]`) }).last();
    }

    async drag(name, x, y) {
        await this.paletteEntry(name).dragTo(this.canvas, { targetPosition: { x, y } });
    }

    /** Each end is a node's name and a port's, which is left out where the node shows none. */
    async wire(from, to) {
        const line = (name) => (name ? `:has(> [title="${name}"])` : "*");
        const port = ([node, name], side) =>
            this.node(node).locator(`[class*=${side}Container] > ${line(name)} > [class*=port__]`);
        const { mouse } = this.page;
        await mouse.move(...(await centreOf(port(from, "outputs"))));
        await mouse.down();
        await mouse.move(...(await centreOf(port(to, "inputs"))), { steps: 3 });
        await mouse.up();
    }

    async select(name) {
        await this.node(name).locator("[class*=header__]").click();
    }

    /** Types into the selected node's property. */
    async set(label, value) {
        const line = this.page.locator(`#propertyTab div:has(> .label[title="${label}"])`).first();
        const input = line.locator("input:not([type=range])");
        await input.fill(String(value));
        await input.press("Enter");
        await input.blur();
    }

    async deselect() {
        const { width, height } = await this.canvas.boundingBox();
        await this.canvas.click({ position: { x: width - 4, y: height - 4 } });
    }

    /** Presses a button, such as Save, and gives the text that it downloads. */
    async download(label) {
        await this.deselect();
        const [download] = await Promise.all([
            this.page.waitForEvent("download"),
            this.page.getByRole("button", { name: label, exact: true }).click(),
        ]);
        return fs.readFileSync(await download.path(), "utf8");
    }

    async load(json) {
        await this.deselect();
        await this.choose(this.page.getByText("Load", { exact: true }), json);
    }

    /** Closes the editor's dialog, and gives what it said. */
    async dismissDialog() {
        const text = await this.page.locator("[class*=dialog-message]").innerText();
        await this.page.getByText("OK", { exact: true }).click();
        return text;
    }

    /** The list of the properties that has a label. */
    list(label) {
        return this.page.locator(`#propertyTab div:has(> [title="${label}"]) select`);
    }

    /** Adds a file to the palette's "Custom Blocks". */
    async importBlock(json) {
        await this.choose(this.page.locator("label[for=custom-block-upload]"), json);
    }

    async choose(button, text) {
        const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), button.click()]);
        await chooser.setFiles({ name: "file.json", mimeType: "application/json", buffer: Buffer.from(text) });
    }
}
