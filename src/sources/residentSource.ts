import { Source, type ILease } from "../core/source.js";

const idleLease: ILease = { hold() {}, release() {} };

/** A source whose every sample can be read at once, so that there is nothing to load or keep. */
export abstract class ResidentSource extends Source {
    public readonly wraps = false;
    public readonly tileSize = 64;
    public readonly pendingTiles = 0;

    public lease(): ILease {
        return idleLease;
    }

    public has(): boolean {
        return true;
    }

    public dispose(): void {}
}
