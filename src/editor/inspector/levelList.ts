import { createElement, Fragment, useEffect, useRef, useState, type ReactElement } from "react";
import type { Entity } from "./entities.js";
import { levelsOf, type ILevelView } from "./levels.js";
import { SwitchPropertyLine } from "./lines.js";
import { paintSlice, pictureSize } from "./picture.js";

/** Reading back stalls the GPU, so the levels take turns, with this pause after each. */
const pauseMilliseconds = 100;

/** Each level's picture, beside its window and state. */
export function LevelList({ entity, levels }: { entity: Entity; levels: ILevelView[] }): ReactElement {
    const [isUnwrapped, setUnwrapped] = useState(true);
    const list = useRef<HTMLDivElement>(null);
    useEffect(() => keepPainted(entity, list.current!, isUnwrapped), [entity, isUnwrapped]);
    const rows = levels.map(({ title, facts }) =>
        createElement(
            "figure",
            { key: title, style: { display: "flex", gap: 8, margin: "0 0 8px", fontSize: 12 } },
            createElement("canvas", {
                ...{ width: pictureSize, height: pictureSize, role: "img", "aria-label": title },
                style: { flex: "none", width: pictureSize, height: pictureSize, background: "#8883" },
            }),
            createElement(
                "figcaption",
                { style: { whiteSpace: "pre-line" } },
                createElement("strong", null, title),
                `\n${facts.join("\n")}`,
            ),
        ),
    );
    const unwrap = createElement(SwitchPropertyLine, {
        label: "Unwrap pictures",
        description: "Off, each level shows as it is stored: wrapped around, so that a move rewrites only strips.",
        value: isUnwrapped,
        onChange: setUnwrapped,
    });
    return createElement(Fragment, null, unwrap, createElement("div", { ref: list }, rows));
}

/** Paints the list's canvases whenever their levels have changed, until the result is called. */
function keepPainted(entity: Entity, list: HTMLElement, isUnwrapped: boolean): () => void {
    const painted: string[] = [];
    let isStopped = false;
    let next = 0;
    const paintNextAsync = async (): Promise<void> => {
        const levels = entity.isDisposed ? [] : levelsOf(entity);
        const index = next++ % levels.length;
        const version = `${entity.stats.totalUploadedBytes} ${levels[index]?.facts}`;
        if (levels[index] && painted[index] !== version) {
            painted[index] = version;
            const slice = await levels[index].readAsync();
            if (!isStopped) {
                const canvas = list.querySelectorAll("canvas")[index];
                canvas?.getContext("2d")!.putImageData(paintSlice(slice, isUnwrapped), 0, 0);
            }
        }
        if (!isStopped) {
            setTimeout(() => isStopped || paintNextAsync(), pauseMilliseconds);
        }
    };
    void paintNextAsync();
    return () => (isStopped = true);
}
