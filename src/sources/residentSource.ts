import type { Box } from "../core/box.js";
import { listen } from "../core/listen.js";
import { Source, type ILease, type SourceShape } from "../core/source.js";

const idleLease: ILease = { hold() {}, release() {} };

/** A source whose every sample can be read at once, so that there is nothing to load or keep. */
export abstract class ResidentSource extends Source {
    public readonly pendingTiles = 0;
    private readonly listeners = new Set<(box: Box) => void>();

    public constructor(shape: Omit<SourceShape, "tileSize">) {
        super({ ...shape, tileSize: 64 });
    }

    public lease(): ILease {
        return idleLease;
    }

    public onChange(listener: (box: Box) => void): () => void {
        return listen(this.listeners, listener);
    }

    public has(): boolean {
        return true;
    }

    public dispose(): void {}

    /** Tells readers that a box of level 0 has other samples now. */
    protected announce(changed: Box): void {
        this.listeners.forEach((listener) => listener(changed));
    }
}
