import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

const keyDirections: Record<string, Vector3> = {
    KeyW: Vector3.Forward(),
    KeyS: Vector3.Backward(),
    KeyA: Vector3.Left(),
    KeyD: Vector3.Right(),
    KeyE: Vector3.Up(),
    KeyQ: Vector3.Down(),
    ArrowUp: Vector3.Forward(),
    ArrowDown: Vector3.Backward(),
    ArrowLeft: Vector3.Left(),
    ArrowRight: Vector3.Right(),
};

/** Seconds of flight for a notch of the wheel, and for a pixel of a pinch. */
const notch = 0.15;
const pinchPixel = 0.005;
const radiansPerPixel = 0.003;

/** What keys, buttons with a `data-key`, the wheel and a pinch ask of a camera. Dragging turns `rotation`. */
export class FlyInput {
    private readonly held = new Set<string>();
    private readonly heading = new Vector3();
    private glide = 0;

    public constructor(
        private readonly canvas: HTMLCanvasElement,
        private readonly rotation: Vector3,
    ) {
        this.listenToKeys();
        this.listenToPointers();
        this.takeKeysFromMenus();
    }

    /** The seconds of flight, along the camera's axes, that a frame of this length is to make. */
    public take(seconds: number): Vector3 {
        const { held, heading } = this;
        const boost = held.has("ShiftLeft") || held.has("ShiftRight") ? 5 : 1;
        heading.setAll(0);
        held.forEach((code) => code in keyDirections && heading.addInPlace(keyDirections[code]));
        heading.scaleInPlace(seconds * boost);
        const glided = Math.abs(this.glide) < 1e-3 ? this.glide : this.glide * Math.min(1, 6 * seconds);
        this.glide -= glided;
        return heading.addInPlaceFromFloats(0, 0, glided);
    }

    private listenToKeys(): void {
        const { canvas, held } = this;
        // A key that is pressed with Command never comes up.
        canvas.onkeydown = ({ code, metaKey }) => void (metaKey || held.add(code));
        canvas.onkeyup = ({ code }) => held.delete(code);
        canvas.onblur = () => held.clear();
        for (const button of document.querySelectorAll<HTMLElement>("[data-key]")) {
            button.onpointerdown = ({ pointerId }) => {
                button.setPointerCapture(pointerId);
                held.add(button.dataset.key!);
            };
            button.onlostpointercapture = () => held.delete(button.dataset.key!);
            button.onmousedown = button.oncontextmenu = (event: Event) => event.preventDefault();
        }
    }

    private listenToPointers(): void {
        const { canvas, rotation } = this;
        const pointers = new Map<number, { x: number; y: number }>();
        canvas.onwheel = (event) => {
            event.preventDefault();
            this.glide -= Math.sign(event.deltaY) * notch;
        };
        canvas.onpointerdown = ({ pointerId, x, y }) => {
            canvas.setPointerCapture(pointerId);
            pointers.set(pointerId, { x, y });
        };
        canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => pointers.delete(pointerId);
        canvas.onpointermove = ({ pointerId, x, y }) => {
            const last = pointers.get(pointerId);
            if (!last) {
                return;
            }
            const other = [...pointers.values()].find((each) => each !== last);
            if (other) {
                const spread = Math.hypot(x - other.x, y - other.y) - Math.hypot(last.x - other.x, last.y - other.y);
                this.glide += spread * pinchPixel;
            } else {
                rotation.y += (x - last.x) * radiansPerPixel;
                rotation.x = Math.max(-1.55, Math.min(1.55, rotation.x + (y - last.y) * radiansPerPixel));
            }
            pointers.set(pointerId, { x, y });
        };
    }

    /** A menu keeps the arrow keys for those who came to it by keyboard. The letters always fly. */
    private takeKeysFromMenus(): void {
        const { canvas, held } = this;
        const isMenu = (target: EventTarget | null): boolean =>
            (target as Element).matches(":is(nav, .panel) :is(select, button, summary, a), select.panel");
        let isPointing = false;
        document.addEventListener("pointerdown", () => (isPointing = true));
        document.addEventListener("change", ({ target }) => isPointing && isMenu(target) && canvas.focus());
        document.addEventListener("keydown", (event) => {
            const { code, target, ctrlKey, metaKey, altKey } = event;
            isPointing = false;
            if (code.startsWith("Key") && code in keyDirections && isMenu(target) && !(ctrlKey || metaKey || altKey)) {
                event.preventDefault();
                canvas.focus();
                held.add(code);
            }
        });
    }
}
