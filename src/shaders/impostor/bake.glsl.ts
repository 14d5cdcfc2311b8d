import { columnCount, columns, viewsPerSide } from "../../core/impostor/layout.js";
import { scope } from "../scope.js";
import { depth, impostorState, lead } from "./state.js";
import { state, viewAxes, viewExtent, viewPlane, viewWay } from "./views.glsl.js";

const glsl = scope(state, viewWay, viewAxes, viewExtent, viewPlane);
const [center, hull] = [impostorState("center"), impostorState("hull")];
/** The scale and the offset from a depth to clip space, 1 where the depth buffer is reversed, and the power of a colour. */
const pass = impostorState("pass");

/** Each instance is one view. The columns that are only averaged take a line of views from the horizon to the top. */
export const bakePosition = glsl`
vec4 $BakePosition(vec3 point) {
    vec2 cell = vec2(float(gl_InstanceID % ${columnCount}), float(gl_InstanceID / ${columnCount}));
    float column = cell.x < ${columns.surface}.0 ? cell.x - ${viewsPerSide}.0 * step(${columns.normals}.0, cell.x) : 3.0;
    mat3 axes = $Axes($Way(vec2(column, cell.y)));
    vec3 seen = (point - ${center}.xyz) * axes;
    vec2 place = (cell + 0.5 + 0.5 * seen.xy / $Extent(axes)) / vec2(${columnCount}.0, ${viewsPerSide}.0);
    float depth = (seen.z - $Plane(axes, seen.y) - ${lead}) / ${depth};
    return vec4(2.0 * place - 1.0, depth * ${pass}.x + ${pass}.y, 1.0);
}`;

export const bakeColor = glsl`
vec4 $BakeColor(vec3 pixel, vec3 albedo, vec3 normal, vec3 surface, vec3 glow) {
    float column = 2.0 * pixel.x / ${hull}.w;
    if (column > ${columns.normals}.0 && column < ${columns.surface}.0) {
        return vec4(0.5 * normal + 0.5, mix(1.0 - pixel.z, pixel.z, ${pass}.z));
    }
    vec3 color = column < ${columns.normals}.0 ? albedo : glow;
    return vec4(floor(column) == ${columns.surface}.0 ? sqrt(surface) : pow(max(color, 1e-8), vec3(${pass}.w)), 1.0);
}`;
