// Values on their way to WGSL. A value is its WGSL `code` and its GLSL `type`, and any outermost `operator`.
import { ok as check } from "node:assert";

export { check };

const scalars = { float: "f32", int: "i32", uint: "u32", bool: "bool" };
const letters = { float: "", int: "i", uint: "u", bool: "b" };

/** Has no `scalar` for a structure or a texture, and `columns` only for a matrix, whose `size` is a column's. */
export function shapeOf(type) {
    const [isMatrix, columns, rows = columns] = /^mat(\d)(?:x(\d))?$/.exec(type) ?? [];
    const [, letter, size = 1] = /^([iub]?)vec(\d)$/.exec(type) ?? [];
    const scalar = Object.keys(letters).find((each) => each === type || letters[each] === letter);
    return isMatrix ? { scalar: "float", size: +rows, columns: +columns } : { scalar, size: +size };
}

export const vectorOf = (scalar, size) => (size > 1 ? `${letters[scalar]}vec${size}` : scalar);

export function spell(type) {
    const { scalar, size, columns } = shapeOf(type);
    const vector = size > 1 && `vec${size}${scalar === "bool" ? "<bool>" : scalar[0]}`;
    return columns ? `mat${columns}x${size}f` : vector || (scalars[type] ?? type);
}

export function expectType(value, type) {
    check(value.type === type, `\`${value.code}\` is ${value.type}, but must be ${type}`);
    return value;
}

export const wrapped = (value) => (value.operator ? `(${value.code})` : value.code);

export function call(name, values, type) {
    // WGSL would read `a < b, c > d` as the arguments of a template.
    const mayOpen = ({ code, type }) => /^b/.test(type) && code.includes(" < ");
    const codes = values.map((each) => (each !== values.at(-1) && mayOpen(each) ? wrapped(each) : each.code));
    return { code: `${name}(${codes.join(", ")})`, type };
}

/** A value in another scalar, and repeated to fill a vector. WGSL fits a whole literal to any number. */
export function convert(value, scalar, size = shapeOf(value.type).size) {
    const from = shapeOf(value.type);
    const make = (part, type) => call(spell(type), [part], type);
    const fits = from.scalar === scalar || (/^\d+$/.test(value.code) && scalar !== "bool");
    const converted = fits ? value : make(value, vectorOf(scalar, from.size));
    return from.size < size ? make(converted, vectorOf(scalar, size)) : converted;
}

export function construct(type, values) {
    const { scalar, size, columns } = shapeOf(type);
    const shapes = values.map((each) => shapeOf(each.type));
    const count = shapes.reduce((sum, each) => sum + (each.scalar && !each.columns ? each.size : NaN), 0);
    const isEven = values.length === count || shapes.every((each) => each.size === size);
    const fits = columns ? isEven && count === columns * size : count === size || count === 1;
    check(fits, `the subset has no ${type}(${values.map((each) => each.type).join(", ")})`);
    const parts = values.length === 1 && count === size ? values : values.map((each) => convert(each, scalar));
    return { ...call(spell(type), parts, type), values };
}

/** Words that GLSL allows as names, but that WGSL keeps for itself or that translations use. */
const words = `NULL Self abstract alias alignas alignof as asm_fragment async auto await become case catch co_await co_return co_yield
    coherent column_major compile compile_fragment concept const_assert const_cast consteval constexpr constinit continuing crate
    debugger decltype delete demote demote_to_helper diagnostic dynamic_cast enable explicit export extends fallthrough filter final
    finally fn friend from fxgroup get groupshared impl implements import instanceof let loop macro macro_rules match meta mod
    module move mut mutable new nil noexcept nointerpolation non_coherent noncoherent null nullptr of operator override package
    packoffset pass patch pixelfragment precise premerge priv protected pub ref regardless register reinterpret_cast require requires
    self set shared snorm static_assert static_cast std super target this thread_local throw trait try type typeid typename typeof
    unless unorm unsafe unsized use using var virtual wgsl where with yield
    all any atan2 bitcast chosen dpdx dpdy f32 i32 inverseSqrt ptr select u32 uniforms`;
export const reserved = new RegExp(`^(_|vec\\d|mat\\d|(${words.replace(/\s+/g, "|")})$)`);
