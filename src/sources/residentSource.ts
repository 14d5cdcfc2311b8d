import { Source, type ILease, type SourceShape } from "../core/source.js";

const idleLease: ILease = { hold() {}, release() {} };

/** A source whose every sample can be read at once, so that there is nothing to load or keep. */
export abstract class ResidentSource extends Source {
    public readonly pendingTiles = 0;

    public constructor(shape: Omit<SourceShape, "tileSize">) {
        super({ ...shape, tileSize: 64 });
    }

    public lease(): ILease {
        return idleLease;
    }

    public onChange(): () => void {
        return () => {};
    }

    public has(): boolean {
        return true;
    }

    public dispose(): void {}
}
