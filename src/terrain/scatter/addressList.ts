/** Addresses of texels in a pool. It grows as needed, and never shrinks. */
export class AddressList {
    public values = new Int32Array(256);
    public length = 0;

    /** Makes room for some more, and gives `values`. */
    public reserve(count: number): Int32Array {
        if (this.length + count >= this.values.length) {
            const full = this.values;
            (this.values = new Int32Array(2 * (this.length + count))).set(full);
        }
        return this.values;
    }
}
