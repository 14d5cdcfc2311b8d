/** Addresses of texels in a pool, as uniforms have them. It grows as needed, and never shrinks. */
export class AddressList {
    public values = new Float32Array(256);
    public length = 0;

    /** Makes room for some more, and gives `values`. */
    public reserve(count: number): Float32Array {
        if (this.length + count >= this.values.length) {
            const full = this.values;
            (this.values = new Float32Array(2 * (this.length + count))).set(full);
        }
        return this.values;
    }
}
