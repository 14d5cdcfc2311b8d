/** A list of doubles that grows, and can be handed to a worker without a copy. */
export class NumberList {
    public values = new Float64Array(256);
    public length = 0;

    public push(value: number): this {
        if (this.length === this.values.length) {
            const { values } = this;
            (this.values = new Float64Array(2 * values.length)).set(values);
        }
        this.values[this.length++] = value;
        return this;
    }

    public get filled(): Float64Array {
        return this.values.subarray(0, this.length);
    }
}
