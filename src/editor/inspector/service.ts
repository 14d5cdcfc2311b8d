import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import {
    PropertiesServiceIdentity,
    SceneContextIdentity,
    SceneExplorerServiceIdentity,
    ShowInspector,
    type InspectorToken,
    type IPropertiesService,
    type ISceneContext,
    type ISceneExplorerService,
} from "@babylonjs/inspector";
import { ClipmapManager } from "../../runtime/clipmapManager.js";
import { childrenOf, rootsOf, type Entity } from "./entities.js";
import { refreshMilliseconds } from "./lines.js";
import { sections } from "./sections.js";

/** Adds the scene's clipmaps to the Inspector. Put it among the `serviceDefinitions` that `ShowInspector` takes. */
export const ClipmapInspectorService = {
    friendlyName: "Clipmaps",
    consumes: [SceneContextIdentity, SceneExplorerServiceIdentity, PropertiesServiceIdentity] as [
        symbol,
        symbol,
        symbol,
    ],
    factory(context: ISceneContext, explorer: ISceneExplorerService, properties: IPropertiesService): IDisposable {
        const scene = context.currentScene;
        const parts: IDisposable[] = scene ? [addToExplorer(explorer, scene), { dispose: () => thaw(scene) }] : [];
        for (const { title, isFor, component } of sections) {
            const content = [{ section: title, component }];
            parts.push(properties.addSectionContent({ key: `Clipmaps: ${title}`, predicate: isFor, content }));
        }
        return { dispose: () => parts.forEach((part) => part.dispose()) };
    },
};

/** `ShowInspector`, with the clipmaps in it. */
export function ShowClipmapInspector(scene: Scene, options: Parameters<typeof ShowInspector>[1] = {}): InspectorToken {
    const services = new Set([...((options.serviceDefinitions as unknown[]) ?? []), ClipmapInspectorService]);
    return ShowInspector(scene, { ...options, serviceDefinitions: [...services] });
}

/** Nothing but the panel can show or undo a frozen focus, so it ends with the panel. */
function thaw(scene: Scene): void {
    ClipmapManager.Get(scene)._objects.forEach((clipmap) => (clipmap._isFrozen = false));
}

function addToExplorer(explorer: ISceneExplorerService, scene: Scene): IDisposable {
    const [onAdded, onRemoved] = [new Observable<Entity>(), new Observable<Entity>()];
    const onRenamed = new Observable<void>();
    const list = (): Map<Entity, string> =>
        new Map(rootsOf(scene).flatMap((root) => [root, ...childrenOf(root)].map((each) => [each, each.name])));
    let listed = list();
    const timer = setInterval(() => {
        const before = listed;
        listed = list();
        for (const [entity, name] of new Map([...before, ...listed])) {
            if (!before.has(entity) || !listed.has(entity)) {
                (listed.has(entity) ? onAdded : onRemoved).notifyObservers(entity);
            } else if (name !== before.get(entity)) {
                onRenamed.notifyObservers();
            }
        }
    }, refreshMilliseconds);
    const section = explorer.addSection<Entity>({
        displayName: "Clipmaps",
        // Straight after the scene's nodes.
        order: 150,
        getRootEntities: () => rootsOf(scene),
        getEntityChildren: childrenOf,
        getEntityDisplayInfo: (entity) => ({
            get name() {
                return entity.name;
            },
            onChange: onRenamed,
        }),
        getEntityAddedObservables: () => [onAdded],
        getEntityRemovedObservables: () => [onRemoved],
    });
    return {
        dispose() {
            clearInterval(timer);
            section.dispose();
        },
    };
}
