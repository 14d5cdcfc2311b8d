import * as inspector from "@babylonjs/inspector";
import { createElement, useEffect, useReducer, type ComponentType, type ReactElement } from "react";

export const refreshMilliseconds = 250;

interface ILineProps<T> {
    label: string;
    description?: string;
    value: T;
    onChange?(value: T): void;
}

// The Inspector's typings take these from a package that it does not ship.
const lines = inspector as unknown as {
    TextPropertyLine: ComponentType<ILineProps<string>>;
    SwitchPropertyLine: ComponentType<ILineProps<boolean>>;
    NumberInputPropertyLine: ComponentType<ILineProps<number> & { min: number; step: number; unit: string }>;
    StringDropdownPropertyLine: ComponentType<ILineProps<string> & { options: { label: string; value: string }[] }>;
};

export const { SwitchPropertyLine, NumberInputPropertyLine, StringDropdownPropertyLine } = lines;

/** A line of text for each label. */
export function textLines(values: Record<string, string | number>): ReactElement[] {
    return Object.entries(values).map(([label, value]) =>
        createElement(lines.TextPropertyLine, { key: label, label, value: value.toLocaleString("en") }),
    );
}

/** Renders the component again and again, since clipmaps change each frame and tell no one. */
export function useLiveValues(): void {
    const [, render] = useReducer((count: number) => count + 1, 0);
    useEffect(() => {
        const timer = setInterval(render, refreshMilliseconds);
        return () => clearInterval(timer);
    }, []);
}
