import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { pageLength } from "../../core/scatter/pool.js";
import { staggerShare } from "../../shaders/scatter.js";
import { AddressList } from "./addressList.js";
import { fadeEnd, fadeStart, type IBand } from "./band.js";
import { Picks } from "./picks.js";
import type { ScatterView } from "./scatterView.js";
import type { Standing } from "./standing.js";

const [earliest, latest] = [fadeStart * (1 - staggerShare), fadeEnd * (1 + staggerShare)];

/** What one view draws of one band in a pass: whole pages of the pool, and single instances. */
export class Selection {
    public readonly pages = new AddressList();
    public readonly singles = new AddressList();
    /** In both. A page need not be full. */
    public instances = 0;

    /** The patches that reach into the band, by their index in the view, and the picks of those that cross its edges. */
    private readonly members: number[] = [];
    private readonly picksOfMembers: (Picks | null)[] = [];
    private readonly picks = new Map<Standing, Picks>();
    private memberCount = 0;
    private revision = -1;
    /** Those of the last pass, which the next part of the same level shares. */
    private readonly planes = new Float64Array(4 * 6);

    public constructor(
        private readonly view: ScatterView,
        private readonly band: IBand,
    ) {}

    /** @param planes of the pass's frustum, if it culls */
    public cull(planes: readonly Plane[] | null): this {
        const { view, pages, singles } = this;
        const isNewFrame = this.revision !== view.revision;
        if (isNewFrame) {
            this.gather();
        }
        if (!this.keep(planes) && !isNewFrame) {
            return this;
        }
        pages.length = singles.length = this.instances = 0;
        if (planes) {
            view.bounds.aim(planes, null);
        }
        for (let member = 0; member < this.memberCount; member++) {
            if (planes && !view.bounds.isInView(this.members[member])) {
                continue;
            }
            const picks = this.picksOfMembers[member];
            if (picks) {
                picks.cull(planes, singles);
            } else {
                this.listWhole(view.shown[this.members[member]]);
            }
        }
        this.instances += singles.length;
        return this;
    }

    private listWhole({ patch, count }: Standing): void {
        const { pages, singles } = this;
        const { pool } = this.view.field;
        const paged = this.band.isHeavy ? count - (count % pageLength) : count;
        const pageCount = Math.ceil(paged / pageLength);
        const addresses = pages.reserve(pageCount);
        for (let page = 0; page < pageCount; page++) {
            addresses[pages.length++] = pool.addresses[patch.pages[page]];
        }
        for (let instance = paged; instance < count; instance++) {
            singles.reserve(1)[singles.length++] = pool.addressOf(pool.slotOf(patch, instance));
        }
        this.instances += paged;
    }

    private gather(): void {
        const { view, band } = this;
        const { near, far, isHeavy } = band;
        this.revision = view.revision;
        this.memberCount = 0;
        for (let index = 0; index < view.shown.length; index++) {
            const standing = view.shown[index];
            const { nearest, farthest } = standing;
            if (nearest < far * latest && farthest >= near * earliest) {
                const isPicked = isHeavy && (nearest < near * latest || farthest > far * earliest);
                const picks = isPicked ? this.picksOf(standing) : null;
                picks?.update(standing, view, band);
                this.picksOfMembers[this.memberCount] = picks;
                this.members[this.memberCount++] = index;
            }
        }
        this.picks.forEach(this.dropIfUnused);
    }

    private picksOf(standing: Standing): Picks {
        return this.picks.get(standing) ?? this.picks.set(standing, new Picks()).get(standing)!;
    }

    private readonly dropIfUnused = ({ usedAt }: Picks, standing: Standing): void =>
        void (usedAt !== this.revision && this.picks.delete(standing));

    /** Says whether the planes differ from the last. */
    private keep(planes: readonly Plane[] | null): boolean {
        const kept = this.planes;
        let differs = false;
        for (let side = 0, at = 0; at < kept.length; side++, at += 4) {
            const plane = planes?.[side];
            const x = plane ? plane.normal.x : 0;
            const y = plane ? plane.normal.y : 0;
            const z = plane ? plane.normal.z : 0;
            const d = plane ? plane.d : 0;
            differs ||= x !== kept[at] || y !== kept[at + 1] || z !== kept[at + 2] || d !== kept[at + 3];
            kept[at] = x;
            kept[at + 1] = y;
            kept[at + 2] = z;
            kept[at + 3] = d;
        }
        return differs;
    }
}
