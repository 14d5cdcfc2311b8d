import vm from "node:vm";
import { TestEnvironment } from "jest-environment-node";

const hotGlobals = "Array, Boolean, Float32Array, Float64Array, Map, Math, Number, Object, Set, Uint8Array";

/** In Jest's sandbox each read of a global calls into Node, which slows arithmetic several times. A constant does not. */
export default class extends TestEnvironment {
    async setup() {
        await super.setup();
        vm.runInContext(`const { ${hotGlobals} } = globalThis;`, this.getVmContext());
    }
}
