import { editableInPropertyPage, PropertyTypeForEdition } from "@babylonjs/core/Decorators/nodeDecorator.js";

export const Editor = PropertyTypeForEdition;

type Options = Parameters<typeof editableInPropertyPage>[3];

/**
 * Has the editor offer a block's property and rebuild when it changes, and the block save it. This is Babylon's decorator,
 * called by hand: the compiler would put a kilobyte of helpers into each file that has one.
 */
export function editable<Block>(
    blockClass: { prototype: Block },
    name: keyof Block & string,
    label: string,
    type: PropertyTypeForEdition,
    options?: Options,
): void {
    const key = Symbol.metadata;
    if (!Object.hasOwn(blockClass, key)) {
        const value = Object.create(Reflect.get(blockClass, key) ?? null);
        Object.defineProperty(blockClass, key, { value, configurable: true, writable: true });
    }
    const decorate = editableInPropertyPage(label, type, "PROPERTIES", { ...options, notifiers: { rebuild: true } });
    decorate(undefined, { name, metadata: Reflect.get(blockClass, key) });
}
