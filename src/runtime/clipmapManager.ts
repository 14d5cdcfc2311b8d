import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { check } from "../core/checks.js";
import { clamp } from "../core/clamp.js";
import { fewestFadeFrames } from "../core/levelFade.js";
import { checkedBudget, spend, type IClipmapBudget, type IFillable } from "./frameBudget.js";
import { isContextLost } from "./gpuTexture.js";

export interface IClipmapStats {
    /** Bytes of samples sent to the GPU in the last frame. */
    readonly uploadedBytes: number;
    readonly totalUploadedBytes: number;
    /** GPU memory, which is fixed at construction. */
    readonly gpuBytes: number;
    /** Tiles that have been asked for and have not arrived. */
    readonly pendingTiles: number;
    /** The share, from 0 to 1, of what the focus needs that is on the GPU. */
    readonly progress: number;
}

export interface IClipmapManagerStats extends IClipmapStats {
    /** Main-thread time of the last update. */
    readonly milliseconds: number;
}

export interface IOwner {
    readonly name: string;
    getClassName(): string;
}

/** @internal What a manager asks of a clipmap of any kind. */
export interface IManaged extends IFillable {
    readonly name: string;
    readonly stats: IClipmapStats;
    readonly _owner: IOwner | null;
    readonly _isAwaited: boolean;
    readonly _isReady: boolean;
    readonly _focusError: Error | null;
    _isFrozen: boolean;
    _beginFrame(): void;
    _endFrame(fadeStep: number): void;
    _unsettle(): void;
    _restore(): void;
    dispose(): void;
}

/** Something that leads several clipmaps. */
export interface IView {
    /** Tells them what the frame needs, before they move. */
    plan(fadeStep: number): void;
    /** Called when their state for the frame is final. */
    present(): void;
}

const fadeMilliseconds = 300;
const mostFadeFrames = 60;
/** With no frame for this long, whoever waits is served by a timer, and with this budget. */
const idleMilliseconds = 100;
/** A render loop may only be slow, and fades that went on between its frames would pop. They wait this long for it. */
const stalledMilliseconds = 1000;
const idleBudget: IClipmapBudget = { milliseconds: 30, bytes: Infinity };
/** Between two frames, a backlog may take this many times the budget's time, if the browser has nothing else to do. */
const spareTimeShare = 4;

const managers = new WeakMap<Scene, ClipmapManager>();

/** Adds up the stats of several clipmaps. */
export function sumStats(all: readonly IClipmapStats[]): IClipmapStats {
    const sum = (key: keyof IClipmapStats): number => all.reduce((total, stats) => total + stats[key], 0);
    return {
        uploadedBytes: sum("uploadedBytes"),
        totalUploadedBytes: sum("totalUploadedBytes"),
        gpuBytes: sum("gpuBytes"),
        pendingTiles: sum("pendingTiles"),
        progress: all.length ? sum("progress") / all.length : 1,
    };
}

/** Updates all of a scene's clipmaps before each frame, coarse levels first, within one budget. */
export class ClipmapManager {
    /** Hears of failed tiles and other faults, which never stop the frame loop. With no observer they are logged. */
    public readonly onErrorObservable = new Observable<Error>();

    /** @internal */
    public readonly _objects: IManaged[] = [];
    /** @internal */
    public readonly _views: IView[] = [];

    private limits: IClipmapBudget = checkedBudget({ milliseconds: 1.5, bytes: 4 << 20 });
    private readonly time = { lastFrame: -Infinity, lastUpdate: 0, spent: 0 };
    private frameId = -1;
    private timer: ReturnType<typeof setTimeout> | undefined;
    /** What the last frame has left of the budget's bytes, if it has left work too. */
    private spareBytes = 0;
    private isSpareTimeDue = false;
    private detach: (() => void) | null = null;
    /** Objects that a frame has shown. The others have no picture to fade from. */
    private readonly shown = new Set<IManaged>();

    private readonly reported = new WeakSet<Error>();
    private readonly thrown = new WeakMap<object, Error>();

    private constructor(private readonly scene: Scene) {}

    /** The scene's manager. */
    public static Get(scene: Scene): ClipmapManager {
        let manager = managers.get(scene);
        if (!manager) {
            manager = new ClipmapManager(scene);
            managers.set(scene, manager);
        }
        return manager;
    }

    /** 1.5 ms and 4 MB by default. Change its members, or assign some or all of them at once. */
    public get budget(): IClipmapBudget {
        return this.limits;
    }

    public set budget(budget: Partial<IClipmapBudget>) {
        check(typeof budget === "object" && !!budget, "budget", "an object with milliseconds or bytes", budget);
        this.limits = checkedBudget({ ...this.limits, ...budget });
    }

    /** A snapshot of all the scene's clipmaps together. */
    public get stats(): IClipmapManagerStats {
        return { ...sumStats(this._objects.map((object) => object.stats)), milliseconds: this.time.spent };
    }

    public getClassName(): string {
        return "ClipmapManager";
    }

    /** @internal */
    public _add(object: IManaged): void {
        this._objects.push(object);
        this.detach ??= this.attach();
    }

    /** @internal */
    public _remove(object: IManaged): void {
        this._objects.splice(this._objects.indexOf(object), 1);
        this.shown.delete(object);
        if (this._objects.length === 0) {
            this.detach?.();
            this.detach = null;
        }
    }

    /** @internal The newest clipmap of a class that has a name. */
    public _find<T extends IManaged>(type: abstract new (...args: never[]) => T, name: string): T | undefined {
        for (let index = this._objects.length - 1; index >= 0; index--) {
            const object = this._objects[index];
            if (object.name === name && object instanceof type) {
                return object;
            }
        }
        return undefined;
    }

    /** @internal Every level that a fault touches brings the same error, which is passed on once. */
    public _report(error: Error): void {
        if (this.reported.has(error)) {
            return;
        }
        this.reported.add(error);
        if (this.onErrorObservable.hasObservers()) {
            this.onErrorObservable.notifyObservers(error);
        } else {
            Logger.Error(error.message);
        }
    }

    /** @internal A source's function may throw in every frame and every query. Its first error stands for all. */
    public _reportThrown(source: object, error: Error): Error {
        const first = this.thrown.get(source) ?? error;
        this.thrown.set(source, first);
        this._report(first);
        return first;
    }

    /** @internal Keeps updates coming for as long as anyone waits, with or without frames. */
    public _keepUpdating(): void {
        this.timer ??= setTimeout(() => {
            this.timer = undefined;
            this.updateIfIdle();
            if (this._objects.some((object) => object._isAwaited)) {
                this._keepUpdating();
            }
        }, 4);
    }

    private attach(): () => void {
        const { scene } = this;
        const readyCheck = {
            isReady: (): boolean => {
                this.updateIfIdle();
                return this._objects.every((object) => object._isReady);
            },
        };
        scene.addIsReadyCheck(readyCheck);
        const observers = [
            // This comes after every `onBeforeRenderObservable` observer, any of which may move the camera.
            scene.onBeforeRenderTargetsRenderObservable.add(() => this.updateForFrame()),
            // A frame graph renders without the one above.
            scene.onBeforeRenderObservable.add(() => scene.customRenderFunction && this.updateForFrame()),
            scene.getEngine().onContextLostObservable.add(() => this._objects.forEach((object) => object._unsettle())),
            scene.getEngine().onContextRestoredObservable.add(() => {
                this.shown.clear();
                this._objects.forEach((object) => object._restore());
            }),
            scene.onDisposeObservable.add(() => [...this._objects].forEach((object) => object.dispose())),
        ];
        return () => {
            scene.removeIsReadyCheck(readyCheck);
            observers.forEach((observer) => observer.remove(true));
            clearTimeout(this.timer);
            this.timer = undefined;
        };
    }

    private updateForFrame(): void {
        if (this.frameId === this.scene.getFrameId()) {
            return;
        }
        this.frameId = this.scene.getFrameId();
        this.update(this.limits);
        this.time.lastFrame = this.time.lastUpdate;
        if (this.spareBytes && !this.isSpareTimeDue && typeof requestIdleCallback === "function") {
            this.isSpareTimeDue = true;
            requestIdleCallback(this.useSpareTime);
        }
        if (this.shown.size < this._objects.length) {
            this._objects.forEach((object) => this.shown.add(object));
        }
    }

    private readonly useSpareTime = (deadline: IdleDeadline): void => {
        // The rest is room for a chunk that takes longer than was thought.
        const milliseconds = Math.min(deadline.timeRemaining() / 2, spareTimeShare * this.limits.milliseconds);
        this.isSpareTimeDue = false;
        if (milliseconds > 0 && this.spareBytes) {
            this.fillBetweenFrames({ milliseconds, bytes: this.spareBytes });
        }
    };

    private fillBetweenFrames(budget: IClipmapBudget): void {
        const objects = this._objects.filter((object) => object._fillsWhenIdle);
        if (!isContextLost(this.scene.getEngine())) {
            spend(budget, performance.now(), objects);
        }
    }

    private updateIfIdle(): void {
        const gap = performance.now() - this.time.lastFrame;
        if (gap > (this.scene.getEngine().activeRenderLoops.length ? stalledMilliseconds : idleMilliseconds)) {
            this.update(idleBudget);
        } else if (gap > idleMilliseconds) {
            this.fillBetweenFrames(idleBudget);
        }
    }

    private update(budget: IClipmapBudget): void {
        if (isContextLost(this.scene.getEngine())) {
            return;
        }
        const { _objects: objects, time } = this;
        const start = performance.now();
        const elapsed = (start - time.lastUpdate) / fadeMilliseconds;
        const fadeStep = clamp(elapsed, 1 / mostFadeFrames, 1 / fewestFadeFrames);
        this._views.forEach((view) => view.plan(fadeStep));
        for (let index = 0; index < objects.length; index++) {
            objects[index]._beginFrame();
        }
        this.spareBytes = spend(budget, start, objects);
        for (let index = 0; index < objects.length; index++) {
            objects[index]._endFrame(this.shown.has(objects[index]) ? fadeStep : 1);
        }
        this._views.forEach((view) => view.present());
        time.lastUpdate = start;
        time.spent = performance.now() - start;
    }
}
