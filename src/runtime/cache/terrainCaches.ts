import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { toError } from "../../core/checks.js";
import { ClipmapManager } from "../clipmapManager.js";
import { hasDevice } from "../gpuTexture.js";
import type { DisplacedMesh } from "../passes/displacedMesh.js";
import { CacheClipmap } from "./cacheClipmap.js";
import type { ICachePlan, ICacheSettings, ICacheView } from "./cachePlan.js";

/** A terrain's views. The first lasts as long as the terrain. */
export interface ICacheViews {
    readonly all: readonly ICacheView[];
    readonly current: ICacheView;
}

interface IEntry {
    readonly name: string;
    plan: ICachePlan;
    settings: ICacheSettings;
    readonly caches: Map<ICacheView, CacheClipmap>;
    /** If the device cannot have them, pixels work their values out. */
    isRefused: boolean;
    /** Whether the mesh's shaders read them, which they do for all views or none. */
    isInUse: boolean;
}

const cachesOfMesh = new WeakMap<AbstractMesh, TerrainCaches>();

/** Keeps a cache in each of a terrain's views for each plan of the material that it is drawn with, and for no other. */
export class TerrainCaches {
    private readonly entries = new Map<NodeMaterialBlock, IEntry>();

    public constructor(
        private readonly mesh: DisplacedMesh,
        private readonly views: ICacheViews,
    ) {
        cachesOfMesh.set(mesh, this);
    }

    public static Of(mesh: AbstractMesh | undefined): TerrainCaches | undefined {
        return mesh && cachesOfMesh.get(mesh);
    }

    /** The first view's, which binds its like in the others. */
    public find(block: NodeMaterialBlock): CacheClipmap | undefined {
        return this.entries.get(block)?.caches.get(this.views.all[0]);
    }

    public isInUse(block: NodeMaterialBlock): boolean {
        return !!this.entries.get(block)?.isInUse;
    }

    /** Called before the clipmaps move, and again when they are final for the frame. */
    public follow(plans: readonly ICachePlan[]): void {
        const { mesh, entries } = this;
        let kept = 0;
        const canCache = hasDevice(mesh.getEngine()) && !this.views.all[0].heights.isDisposed;
        for (let index = 0; index < plans.length && canCache; index++) {
            const settings = this.settingsOf(plans[index]);
            if (settings) {
                this.keep(plans[index], settings);
                kept++;
            }
        }
        if (entries.size > kept) {
            const isWanted = (block: NodeMaterialBlock): boolean =>
                plans.some((plan) => plan.block === block && this.settingsOf(plan));
            [...entries.keys()].forEach((block) => isWanted(block) || this.drop(block));
        }
    }

    /** None while a block lacks its clipmap, which the block reports. */
    private settingsOf(plan: ICachePlan): ICacheSettings | null {
        const charts = this.views.all[0].heights._charts.all.length;
        for (let index = 0; index < plan.readings.length; index++) {
            if (plan.readings[index].find(this.mesh)?._charts.all.length !== charts) {
                return null;
            }
        }
        return plan.settingsFor(this.mesh);
    }

    private keep(plan: ICachePlan, settings: ICacheSettings): void {
        const { entries } = this;
        const { all } = this.views;
        const entry = entries.get(plan.block) ?? this.add(plan, settings);
        if (entry.settings !== settings && JSON.stringify(entry.settings) !== JSON.stringify(settings)) {
            close(entry);
            entry.isRefused = !this.canDraw(settings);
        }
        entry.plan = plan;
        entry.settings = settings;
        let isInUse = true;
        for (let index = 0; index < all.length && !entry.isRefused; index++) {
            const cache = entry.caches.get(all[index]) ?? this.open(entry, all[index]);
            if (cache) {
                cache.plan = plan;
                isInUse &&= cache.isInUse;
            }
        }
        this.use(entry, isInUse && !entry.isRefused);
    }

    private use(entry: IEntry, isInUse: boolean): void {
        if (entry.isInUse !== isInUse) {
            entry.isInUse = isInUse;
            this.mesh.markShadersAsDirty();
            if (!isInUse) {
                // Babylon would go on with the shader that reads the cache until the other has compiled.
                this.mesh.resetDrawCache();
            }
        }
    }

    private add(plan: ICachePlan, settings: ICacheSettings): IEntry {
        const taken = [...this.views.all[0].maps.keys(), ...[...this.entries.values()].map(({ name }) => name)];
        const stem = /cache/i.test(plan.block.name) ? plan.block.name : `${plan.block.name} cache`;
        let name = stem;
        for (let count = 2; taken.includes(name); count++) {
            name = `${stem} ${count}`;
        }
        const entry = { name, plan, settings, caches: new Map(), isRefused: !this.canDraw(settings), isInUse: false };
        this.entries.set(plan.block, entry);
        return entry;
    }

    private open(entry: IEntry, view: ICacheView): CacheClipmap | null {
        const { mesh, views } = this;
        const { name, plan, settings, caches } = entry;
        try {
            const cache = new CacheClipmap(`${mesh.name} ${name}`, mesh, view, plan, settings);
            caches.set(view, cache);
            view.addCache(name, cache);
            cache._onDisposeObservable.add(() => caches.delete(view));
            if (view === views.all[0]) {
                cache._inView = () => caches.get(views.current) ?? cache;
            }
            return cache;
        } catch (error) {
            entry.isRefused = true;
            close(entry);
            ClipmapManager.Get(mesh.getScene())._report(toError(error));
            return null;
        }
    }

    private drop(block: NodeMaterialBlock): void {
        const entry = this.entries.get(block)!;
        close(entry);
        this.use(entry, false);
        this.entries.delete(block);
    }

    /** WebGL2 does not promise drawing into half floats. */
    private canDraw({ format }: ICacheSettings): boolean {
        const { colorBufferFloat, colorBufferHalfFloat } = this.mesh.getEngine().getCaps();
        return format !== "rgba16f" || colorBufferFloat || !!colorBufferHalfFloat;
    }
}

function close({ caches }: IEntry): void {
    [...caches.values()].forEach((cache) => cache.dispose());
}
