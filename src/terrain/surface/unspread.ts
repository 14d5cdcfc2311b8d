/** Gives x, y and z back to an object that a `Vector3` was spread into, which copies the fields behind its accessors. */
export function unspread<T extends object>(value: T): T {
    const { _x: x, _y: y, _z: z, _isDirty, ...rest } = value as Record<string, unknown>;
    return _isDirty === undefined ? value : ({ x, y, z, ...rest } as T);
}
