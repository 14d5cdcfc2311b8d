const letters = [..."etsinroalchdpumfgvbwyxkzjq"];
const characters = [...letters, ...letters.map((letter) => letter.toUpperCase())];

/** Of one letter, then of two, and so on, with the commonest letters first. */
export function nameAt(index) {
    const { length } = characters;
    return (index < length ? "" : nameAt(Math.floor(index / length) - 1)) + characters[index % length];
}

/**
 * A short name for each member. Those of different `owners` share names, which then compress well; a member with no
 * owners can meet any other. One that `isExposed` starts with a sign, to keep apart from those of an app's subclasses.
 * @param taken names that stay in use
 */
export function shortNames(members, taken) {
    const holders = new Map([...taken].map((name) => [name, null]));
    const isFree = (short, owners) =>
        !holders.has(short) || (owners && holders.get(short)?.every((holder) => !owners.includes(holder)));
    const shorten = ({ name, owners, isExposed }) => {
        for (let index = 0; ; index++) {
            const short = (isExposed ? "$" : "") + nameAt(index);
            if (isFree(short, owners)) {
                holders.set(short, owners && [...(holders.get(short) ?? []), ...owners]);
                return [name, short];
            }
        }
    };
    return Object.fromEntries(members.map(shorten));
}
