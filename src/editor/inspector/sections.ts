import { createElement, Fragment, type ComponentType, type ReactElement } from "react";
import { ClipmapManager } from "../../runtime/clipmapManager.js";
import type { IClipmapBudget } from "../../runtime/frameBudget.js";
import { ClipmapGround } from "../../terrain/clipmapGround.js";
import { clipmapsOf, isEntity, type Entity } from "./entities.js";
import { LevelList } from "./levelList.js";
import { levelsOf } from "./levels.js";
import {
    NumberInputPropertyLine,
    StringDropdownPropertyLine,
    SwitchPropertyLine,
    textLines,
    useLiveValues,
} from "./lines.js";

interface ISection {
    title: string;
    isFor(value: unknown): value is Entity;
    component: ComponentType<{ context: Entity }>;
}

const megabyte = 1e6;
const size = (bytes: number): string =>
    bytes < megabyte ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / megabyte).toFixed(1)} MB`;

const debugViews: Record<ClipmapGround["debugView"], string> = {
    none: "Shaded",
    wireframe: "Wireframe",
    levels: "Level colours",
    morph: "Morph factor",
};

function section<T extends Entity>(
    title: string,
    isFor: (value: unknown) => value is T,
    render: (entity: T) => ReactElement[],
): ISection {
    const component = ({ context }: { context: Entity }): ReactElement => {
        useLiveValues();
        return createElement(Fragment, null, ...(context.isDisposed ? [] : render(context as T)));
    };
    return { title, isFor, component };
}

function terrainLines(terrain: ClipmapGround): ReactElement[] {
    const { rings, triangles } = terrain.stats;
    return [
        createElement(StringDropdownPropertyLine, {
            label: "Debug view",
            options: Object.entries(debugViews).map(([value, label]) => ({ value, label })),
            value: terrain.debugView,
            onChange: (view) => (terrain.debugView = view as ClipmapGround["debugView"]),
        }),
        ...textLines({ "Grid size": terrain.gridSize, Rings: rings, Triangles: triangles }),
    ];
}

function streamingLines(entity: Entity): ReactElement[] {
    const { stats } = entity;
    return [
        createElement(SwitchPropertyLine, {
            label: "Freeze focus",
            description: "Keeps the finest detail where it is while the camera moves.",
            value: clipmapsOf(entity).every((clipmap) => clipmap._isFrozen),
            onChange: (frozen) => clipmapsOf(entity).forEach((clipmap) => (clipmap._isFrozen = frozen)),
        }),
        ...textLines({
            State: entity.isSettled ? "Settled" : `Loading, ${Math.floor(100 * stats.progress)} %`,
            "GPU memory": size(stats.gpuBytes),
            "Uploaded last frame": size(stats.uploadedBytes),
            "Uploaded in all": size(stats.totalUploadedBytes),
            "Pending tiles": stats.pendingTiles,
            ...("shapes" in stats && { Shapes: stats.shapes as number }),
            ...("instances" in stats && { Instances: stats.instances as number }),
        }),
    ];
}

function budgetLines(entity: Entity): ReactElement[] {
    const manager = ClipmapManager.Get(entity.getScene());
    const limit = (label: string, key: keyof IClipmapBudget, unit: string, scale: number): ReactElement =>
        createElement(NumberInputPropertyLine, {
            label,
            description: "For all of the scene's clipmaps together.",
            value: manager.budget[key] / scale,
            onChange: (value) => (manager.budget = { [key]: value * scale }),
            ...{ unit, min: 0, step: 0.25 },
        });
    return [
        limit("Time a frame", "milliseconds", "ms", 1),
        limit("Uploads a frame", "bytes", "MB", megabyte),
        ...textLines({ "Last update": `${manager.stats.milliseconds.toFixed(2)} ms` }),
    ];
}

/** The sections of the properties pane, from the top down. */
export const sections: ISection[] = [
    section("Terrain", (value) => value instanceof ClipmapGround, terrainLines),
    section("Streaming", isEntity, streamingLines),
    section("Budget", isEntity, budgetLines),
    section("Levels", isEntity, (entity) => [createElement(LevelList, { entity, levels: levelsOf(entity) })]),
];
