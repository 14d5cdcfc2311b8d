import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { checkKeys } from "../../../core/checkKeys.js";
import { check, isObject } from "../../../core/checks.js";
import type { IDisplacementCode } from "../../../shaders/displacement.js";
import { sway } from "../../../shaders/looks/generated/wind.js";
import { lookPrefixes, windIndex, windStateLength } from "../../../shaders/looks/names.js";
import { declarer } from "../../../shaders/shaderFunction.js";
import type { IScatterLook } from "../look.js";

/** The wind in a scatter. Its members can be changed at any time. */
export interface IScatterWind {
    /** How far a top leans in a gust, as a share of the mesh's height, from 0 to 1. The default is 0.05. */
    strength: number;
    /** Where it blows to, in the world. Each instance takes the part that is level where it stands. */
    direction: Vector3;
    /** Scales the pace, which is slower for a taller mesh. 0 holds all still. The default is 1. */
    speed: number;
}

const prefix = lookPrefixes.wind;
const uniform = `${prefix}State`;
/** The turns in a second of each phase, for a mesh that is 1 tall. A stem's pace falls with the root of its height. */
const paces = [0.4, 1.1, 0.83, 3.7];
/** The distance between gusts, for that mesh. */
const gustLength = 14;

export function completeWind(wind: boolean | Partial<IScatterWind> | undefined): IScatterWind | null {
    const isOptions = isObject(wind) && !(wind instanceof Vector3);
    check(isOptions || typeof (wind ?? false) === "boolean", "wind", "true, or { strength, direction, speed }", wind);
    if (!wind) {
        return null;
    }
    const given = checkKeys("wind", wind === true ? {} : wind, ["strength", "direction", "speed"]);
    const { strength = 0.05, direction = new Vector3(0.8, 0.3, 0.5), speed = 1 } = given;
    const result = {} as IScatterWind;
    defineChecked(result, "strength", "a share of the mesh's height, from 0 to 1", (value) => isIn(value, 1));
    defineChecked(result, "speed", "a number from 0 up", (value) => isIn(value, Infinity));
    defineChecked(
        result,
        "direction",
        "a Vector3 that is not zero",
        (way) => way instanceof Vector3 && way.length() > 0,
    );
    return Object.assign(result, { strength, speed, direction });
}

const isIn = (value: number, most: number): boolean => Number.isFinite(value) && value >= 0 && value <= most;

/** A bad value is refused as it is set, where in a frame it would throw or hide every instance. */
function defineChecked<Key extends keyof IScatterWind>(
    wind: IScatterWind,
    key: Key,
    expected: string,
    isValid: (value: IScatterWind[Key]) => boolean,
): void {
    let held: IScatterWind[Key];
    const set = (value: IScatterWind[Key]): void => {
        check(isValid(value), `wind.${key}`, expected, value);
        held = value;
    };
    Object.defineProperty(wind, key, { enumerable: true, get: () => held, set });
}

/** Sways all the levels of a scatter alike. */
export class WindLook implements IScatterLook {
    public readonly key = "Wind";

    private readonly values = new Float32Array(4 * windStateLength);
    private readonly phases = new Float64Array(paces.length);
    private frame = -1;

    /** @param height the mesh's */
    public constructor(
        private readonly scene: Scene,
        private readonly wind: IScatterWind,
        private readonly height: number,
    ) {}

    public code(isWgsl: boolean): IDisplacementCode {
        const statements = `clipmapWorld = ${prefix}Sway(clipmapWorld, positionUpdated, clipmapInstanceRandom(clipmapInstance));\n`;
        return {
            uniforms: [uniform],
            samplers: [],
            vertex: { declarations: declarer(isWgsl)(prefix, [sway]), statements },
        };
    }

    public bind(effect: Effect): void {
        const { scene, values, phases, height } = this;
        const { strength, direction, speed } = this.wind;
        // Once a frame, so that shadows move with what casts them.
        if (this.frame !== scene.getFrameId()) {
            this.frame = scene.getFrameId();
            const seconds = Math.min(scene.getEngine().getDeltaTime() / 1000, 0.1);
            for (let index = 0; index < phases.length; index++) {
                phases[index] = (phases[index] + ((seconds * speed * paces[index]) / Math.sqrt(height) || 0)) % 1;
            }
        }
        const length = direction.length() || 1;
        const turns = 1 / (length * gustLength * Math.sqrt(height));
        direction.toArray(values, 4 * windIndex.way).toArray(values, 4 * windIndex.gusts);
        for (let axis = 0; axis < 3; axis++) {
            values[4 * windIndex.way + axis] /= length;
            values[4 * windIndex.gusts + axis] *= turns;
        }
        values[4 * windIndex.way + 3] = strength;
        values[4 * windIndex.gusts + 3] = height;
        values.set(phases, 4 * windIndex.phases);
        values[4 * windIndex.phases] = (phases[0] - turns * direction.dot(scene.floatingOriginOffset)) % 1;
        effect.setFloatArray4(uniform, values);
    }
}
