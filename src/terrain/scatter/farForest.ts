import { CanopySource, type ICrown } from "../../core/scatter/canopy.js";
import type { CompleteRules } from "../../core/scatter/rules.js";
import type { ClipmapGround } from "../clipmapGround.js";
import type { TerrainOverlay } from "../overlays/terrainOverlay.js";
import type { Impostor } from "./impostor/impostor.js";
import type { ScatterInstances } from "./instances.js";

/** The colour is whole at a level whose texel is a pixel from as high as the instances reach, and is gone two levels finer. */
const texelsInReach = 2048;
/** Seen at a slant, a crown hides this many times the ground that it does from above, and shows some of its shaded side. */
const [slant, shade] = [3, 0.7];

/** The distance at which a scatter's instances begin to leave gaps. */
const fullReachOf = ({ range, thinFrom }: CompleteRules): number => Math.min(0.75 * range, thinFrom);

/** Lays a scatter's colour over the distant ground, where its instances would be. */
export class FarForest {
    public readonly overlay: TerrainOverlay;

    private readonly source: CanopySource;
    /** The impostor's crown, as it was last shown and as it looks at a slant. */
    private baked: ICrown | null = null;
    private crown: ICrown | null = null;

    public constructor(
        name: string,
        terrain: ClipmapGround,
        rules: CompleteRules,
        private readonly instances: ScatterInstances,
        private readonly impostor: Impostor,
    ) {
        const { source, mapping } = terrain._surface;
        let free = `${name} far ground`;
        for (let number = 2; terrain.overlays.some((each) => each.name === free); number++) {
            free = `${name} far ground ${number}`;
        }
        this.source = new CanopySource(source, fullReachOf(rules) / texelsInReach / mapping.cellSize);
        this.overlay = terrain.addOverlay(free, this.source, { order: -1, stackSize: 512 });
    }

    /** Called before each frame. */
    public update(): void {
        const { impostor, instances } = this;
        const { crown } = impostor;
        if (crown && !isAlike(crown, this.baked)) {
            this.baked = crown;
            this.crown = { color: crown.color.map((part) => shade * part), area: slant * crown.area };
        }
        if (this.crown || !impostor.isBusy) {
            this.source.show(instances.hasAny ? instances.placer : null, this.crown);
        }
    }

    public dispose(): void {
        this.overlay.dispose();
        this.source.dispose();
    }
}

/** Every bake gives another crown, and few are worth drawing the ground's colour again for. */
const isAlike = (a: ICrown, b: ICrown | null): boolean =>
    a === b ||
    (!!b &&
        Math.abs(a.area - b.area) <= 0.02 * b.area &&
        a.color.every((part, at) => Math.abs(part - b.color[at]) < 0.005));
