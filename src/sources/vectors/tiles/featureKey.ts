/** What the pieces of one feature share, in all tiles and zooms. */
export const featureKey = (layer: string, id: string | number): string => `${layer}\0${id}`;

/** FNV-1a. */
export function hashOfKey(key: string): number {
    let hash = 0x811c9dc5;
    for (let at = 0; at < key.length; at++) {
        hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
    }
    return hash >>> 0;
}
