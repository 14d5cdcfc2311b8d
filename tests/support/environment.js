import vm from "node:vm";
import { TestEnvironment } from "jest-environment-node";

/** In Jest's sandbox each read of a global calls into Node, which slows arithmetic several times. This one's is plain. */
export default class extends TestEnvironment {
    constructor(...args) {
        const { createContext } = vm;
        vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
        super(...args);
        vm.createContext = createContext;
    }
}
