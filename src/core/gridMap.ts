/** Values at some points of an endless grid, found without making a key, which would allocate. */
export class GridMap<T> {
    public size = 0;
    private readonly rows = new Map<number, Map<number, T>>();

    public get(x: number, y: number): T | undefined {
        return this.rows.get(y)?.get(x);
    }

    public set(x: number, y: number, value: T): T {
        const row = this.rows.get(y) ?? new Map<number, T>();
        this.size += row.has(x) ? 0 : 1;
        this.rows.set(y, row.set(x, value));
        return value;
    }

    public delete(x: number, y: number): void {
        const row = this.rows.get(y);
        this.size -= row?.delete(x) ? 1 : 0;
        if (!row?.size) {
            this.rows.delete(y);
        }
    }

    public clear(): void {
        this.rows.clear();
        this.size = 0;
    }

    public forEach(visit: (value: T, x: number, y: number) => void): void {
        this.rows.forEach((row, y) => row.forEach((value, x) => visit(value, x, y)));
    }
}
