const missingPattern = /^([+-]?(nan(\(\w*\))?|inf(inity)?|1\.#\w+)|null|na|n\/a|#n\/a|\*)$/i;
const numberPattern = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A value with a decimal point or comma, NaN for a word that means no data, and undefined for anything else. */
export function parseValue(word: string): number | undefined {
    const plain = numberPattern.test(word) ? word : word.replace(",", ".").replace("−", "-");
    return numberPattern.test(plain) ? Number(plain) : missingPattern.test(word) ? NaN : undefined;
}
