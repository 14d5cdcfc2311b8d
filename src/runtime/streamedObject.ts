import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { abortError, check } from "../core/checks.js";
import { ClipmapManager, type IClipmapStats, type IOwner } from "./clipmapManager.js";
import { focusPosition, type Focus } from "./focus.js";
import type { Viewer } from "./viewer.js";

const labelOf = (object: IOwner): string => `${object.getClassName()} "${object.name}"`;

/** Refuses arguments in the wrong order, before they fail somewhere deep. */
export function checkScene(scene: Scene): void {
    check(typeof scene?.getEngine === "function", "The second argument", "a Scene", scene);
}

/** What all kinds of clipmap share: they follow a focus, and the scene's manager fills them. */
export abstract class StreamedObject {
    /** What the finest detail surrounds. `null` follows the active camera, or the terrain that this belongs to. */
    public focus: Focus = null;

    /** @internal The terrain that this belongs to, for the Inspector. */
    public _owner: IOwner | null = null;
    /** @internal The view that this serves, whose focus stands in for a missing one. */
    public _viewer: Viewer | null = null;
    /** @internal Set by the Inspector: the windows stay where they are, whatever the focus does. */
    public _isFrozen = false;
    /** @internal The last usable position of the focus. */
    public readonly _position = new Vector3();
    /** @internal How fast this object loads, for sizing its chunks. */
    public readonly _speed = { cells: 4096, milliseconds: 1 };
    /** @internal In the current or last frame. */
    public _uploadedBytes = 0;
    /** @internal */
    public _focusError: Error | null = null;

    private readonly manager: ClipmapManager;
    private waiters: { resolve(): void; reject(error: Error): void }[] = [];
    /** A fault that keeps this object from settling. */
    private failure: Error | null = null;
    private totalUploadedBytes = 0;
    private hasBadFocus = false;
    private settled = false;
    private disposed = false;

    protected constructor(
        public name: string,
        private readonly scene: Scene,
    ) {
        checkScene(scene);
        this.manager = ClipmapManager.Get(scene);
    }

    /** Whether, as of the last frame, all that the focus needs is on the GPU and no fade is running. */
    public get isSettled(): boolean {
        return this.settled;
    }

    public get isDisposed(): boolean {
        return this.disposed;
    }

    /** A snapshot of this object's memory and traffic. */
    public get stats(): IClipmapStats {
        return {
            uploadedBytes: this._uploadedBytes,
            totalUploadedBytes: this.totalUploadedBytes,
            gpuBytes: this._gpuBytes,
            pendingTiles: this._pendingTiles,
            progress: this._progress,
        };
    }

    public abstract getClassName(): string;

    public getScene(): Scene {
        return this.scene;
    }

    /**
     * Resolves when `isSettled` is true for the present focus. Needs no render loop. Rejects if a fault rules that out,
     * and with an `AbortError` at disposal.
     */
    public whenSettledAsync(): Promise<void> {
        if (this.disposed) {
            return Promise.reject(abortError(labelOf(this)));
        }
        return new Promise((resolve, reject) => {
            this.waiters.push({ resolve, reject });
            this.manager._keepUpdating();
        });
    }

    /** Frees the GPU memory. The source is left alone, as others may share it. */
    public dispose(): void {
        if (!this.disposed) {
            this.disposed = true;
            this.settled = false;
            this.manager._remove(this);
            this._release();
            this.finishWaiting(abortError(labelOf(this)));
        }
    }

    /** @internal */
    public get _isAwaited(): boolean {
        return this.waiters.length > 0;
    }

    /** @internal Whether `scene.whenReadyAsync()` need not wait for this object. */
    public get _isReady(): boolean {
        return this._hasPicture || this._isHalted;
    }

    /** @internal Whether it is no use waiting for more. */
    public get _isHalted(): boolean {
        return !!this.failure || this._isPaused;
    }

    /** @internal Whether nothing is to be loaded. */
    public get _isPaused(): boolean {
        return this._viewer?.isEnabled === false && !this._isAwaited;
    }

    /** @internal The GPU is gone, for now. */
    public _unsettle(): void {
        this.settled = false;
    }

    /** @internal */
    public _beginFrame(): void {
        const focus = this._isFrozen ? this._position : (this.focus ?? this._viewer?.position ?? null);
        const position = focusPosition(focus, this.scene);
        this.hasBadFocus = false;
        if (Number.isFinite(position.x + position.y + position.z)) {
            this._position.copyFrom(position);
        } else {
            this._refuseFocus("focus", `be finite, but it is (${position.x}, ${position.y}, ${position.z})`, false);
        }
        this._uploadedBytes = 0;
        if (!this.disposed) {
            this._follow(this._position);
        }
        this._focusError = this.hasBadFocus ? this._focusError : null;
    }

    /** @internal */
    public _endFrame(fadeStep: number): void {
        this.settled = this._present(fadeStep);
        if (this.settled) {
            this.failure = null;
            this.finishWaiting(null);
        } else if (this.failure && this._isStuck) {
            this.manager._report(this.failure);
            this.finishWaiting(this.failure);
        }
    }

    /** @internal */
    public abstract readonly _nextCellSize: number;
    /** @internal */
    public abstract readonly _bytesPerCell: number;
    /** @internal */
    public abstract _fill(limit: number): number;
    /** @internal The GPU has lost all that was uploaded. */
    public abstract _restore(): void;

    /** @internal */
    protected abstract readonly _hasPicture: boolean;
    /** @internal */
    protected abstract readonly _gpuBytes: number;
    /** @internal */
    protected abstract readonly _pendingTiles: number;
    /** @internal */
    protected abstract readonly _progress: number;
    /** @internal Moves the windows. */
    protected abstract _follow(position: Vector3): void;
    /** @internal Advances the fades, prepares what shaders read, and says whether all is settled. */
    protected abstract _present(fadeStep: number): boolean;
    /** @internal */
    protected abstract _release(): void;

    /** @internal Whether only the end of a fault can settle this object. */
    protected get _isStuck(): boolean {
        return this._nextCellSize === 0 && this._uploadedBytes + this._pendingTiles === 0;
    }

    /** @internal The last step of a constructor, so that one that throws leaves nothing behind. */
    protected _start(): void {
        this.manager._add(this);
    }

    /** @internal */
    protected _countUpload(bytes: number): void {
        this._uploadedBytes += bytes;
        this.totalUploadedBytes += bytes;
    }

    /** @internal */
    protected _report(error: Error, isFinal: boolean): void {
        this.failure = isFinal ? error : this.failure;
        // A source may be disposed just before its clipmap. That is only a fault once something goes missing.
        if (error.name !== "AbortError" && !this.disposed) {
            this.manager._report(error);
        }
    }

    /** @internal Called in each frame that has no usable focus. One error stands for them all, and for a whole terrain. */
    protected _refuseFocus(property: string, requirement: string, isFinal: boolean): void {
        const owner = this._owner ?? this;
        this.hasBadFocus = true;
        this._focusError ??=
            this.manager._objects.find((each) => each._owner === owner && each._focusError)?._focusError ??
            new RangeError(`The ${property} of ${labelOf(owner)} must ${requirement}.`);
        this._report(this._focusError, isFinal);
    }

    /** @internal Reports a final fault, unless an earlier one still stands. */
    protected _reportOnce(error: Error): void {
        if (!this.failure) {
            this._report(error, true);
        }
    }

    /** @internal The cause of a final fault may have gone. */
    protected _clearFailure(): void {
        this.failure = null;
    }

    private finishWaiting(error: Error | null): void {
        if (this.waiters.length > 0) {
            for (const { resolve, reject } of this.waiters.splice(0)) {
                if (error) {
                    reject(error);
                } else {
                    resolve();
                }
            }
        }
    }
}
