import { check } from "../../core/checks.js";
import type { IClipmapSource, Source } from "../../core/source.js";
import { checkStackSize } from "../../core/stackLayout.js";

/** Options of `addOverlay`. */
export interface IOverlayOptions {
    /** From 0 to 1, and 1 by default. */
    opacity?: number;
    /** Those with a higher order lie on top, and among equals the later. 0 by default. */
    order?: number;
    isVisible?: boolean;
    /**
     * The side of each level's window: a power of two up to 4096. A terrain's overlays share the largest. It is 1024 by
     * default, and 2048 for vectors on a flat terrain if the canvas is larger than that.
     */
    stackSize?: number;
}

type Settings = Required<Omit<IOverlayOptions, "stackSize">>;

/** Imagery that lies over a terrain's material. */
export class TerrainOverlay {
    /** @internal */
    public _isDisposed = false;
    /** @internal */
    public readonly _stackSize?: number;

    private settings!: Settings;

    /** @internal */
    public constructor(
        public readonly name: string,
        public readonly source: IClipmapSource,
        { opacity = 1, order = 0, isVisible = true, stackSize }: IOverlayOptions,
        /** @internal The source where it lies on the heights. */
        public readonly _aligned: Source,
        private readonly onChange: () => void,
    ) {
        checkStackSize((this._stackSize = stackSize) ?? 16);
        this.change({ opacity, order, isVisible });
    }

    /** From 0 to 1. It multiplies the source's own alpha. */
    public get opacity(): number {
        return this.settings.opacity;
    }

    public set opacity(opacity: number) {
        this.change({ opacity });
    }

    /** Those with a higher order lie on top, and among equals the later. */
    public get order(): number {
        return this.settings.order;
    }

    public set order(order: number) {
        this.change({ order });
    }

    /** A hidden overlay loads nothing. */
    public get isVisible(): boolean {
        return this.settings.isVisible;
    }

    public set isVisible(isVisible: boolean) {
        this.change({ isVisible });
    }

    public get isDisposed(): boolean {
        return this._isDisposed;
    }

    /** Takes the overlay off its terrain. The source is left alone. */
    public dispose(): void {
        this._isDisposed = true;
        this.onChange();
    }

    private change(changes: Partial<Settings>): void {
        const settings = { ...this.settings, ...changes };
        const { opacity, order, isVisible } = settings;
        check(typeof opacity === "number" && opacity >= 0 && opacity <= 1, "opacity", "from 0 to 1", opacity);
        check(Number.isFinite(order), "order", "a finite number", order);
        check(typeof isVisible === "boolean", "isVisible", "true or false", isVisible);
        this.settings = settings;
        this.onChange();
    }
}
