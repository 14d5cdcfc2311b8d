import { createEngineAsync } from "../shared/engine.js";
import { showNav } from "../shared/nav.js";
import { element, showError } from "../shared/page.js";
import { flyAsync } from "./flight.js";

const button = element<HTMLButtonElement>("#run");
const table = element<HTMLTableElement>("#results");
const numberIn = (selector: string): number => Number(element<HTMLInputElement>(selector).value);

function showResults(results: Record<string, string>): void {
    for (const [name, value] of Object.entries(results)) {
        const row = table.insertRow();
        row.append(Object.assign(document.createElement("th"), { textContent: name }));
        row.insertCell().textContent = value;
    }
}

async function startAsync(): Promise<void> {
    const engine = await createEngineAsync(element("canvas"), ["timestamp-query"]);
    button.disabled = false;
    element("form").onsubmit = async (event) => {
        event.preventDefault();
        element("#error").hidden = button.disabled = true;
        table.replaceChildren();
        await flyAsync(engine, numberIn("#gridSize"), numberIn("#frames")).then(showResults, showError);
        button.disabled = false;
    };
}

showNav();
startAsync().catch(showError);
