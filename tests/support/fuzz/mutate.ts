// Seeded changes to valid inputs, which reach further into a parser than noise does.

export const pick = (random, items) => items[random.integer(0, items.length - 1)];

const integers = [0, 1, 2, 3, 7, 8, 16, 127, 128, 255, 256, 4096, 32767, 65535, 2 ** 24, 2 ** 31 - 1, 2 ** 32 - 1];
export const numbers = [NaN, Infinity, -Infinity, 0, -1, 0.5, 1e-320, 1e-30, 1e20, 1e39, 1e300, 2 ** 48, 2 ** 53];
const words = [
    ...["", " ", "\n", "\r", "\t", ",", ";", ".", "-", "−", '"', "e", "x", "=", "%", "{", "}", "?", "#", "é", "\ufeff"],
    ...["nan", "__proto__", "constructor", "1e999", "-0", "1,5", "9".repeat(400), "0".repeat(3000) + "!"],
    ...[...integers, ...numbers].map(String),
];

function repeat(random, value, change) {
    for (let count = random.integer(1, 4); count > 0; count--) {
        value = change(value);
    }
    return value;
}

export function mutateBytes(random, original) {
    return repeat(random, Buffer.from(original), (bytes) => {
        if (bytes.length < 9) {
            return bytes;
        }
        // Headers are at the start.
        const at = Math.floor(random() ** 2 * (bytes.length - 8));
        const [integer, order, length] = [pick(random, integers), pick(random, ["LE", "BE"]), random.integer(1, 40)];
        const inPlace = [
            () => (bytes[at] ^= 1 << random.integer(0, 7)),
            () => (bytes[at] = random.integer(0, 255)),
            () => (bytes[at] = integer),
            () => bytes[`writeUInt16${order}`](integer & 65535, at),
            () => bytes[`writeUInt32${order}`](integer, at),
            () => bytes[`writeDouble${order}`](pick(random, numbers), at),
        ];
        if (random() < 0.9) {
            pick(random, inPlace)();
            return bytes;
        }
        const rest = pick(random, [bytes.length, at + length, Math.max(0, at - length)]);
        return Buffer.concat([bytes.subarray(0, at), bytes.subarray(rest)]);
    });
}

export function mutateText(random, original) {
    return repeat(random, original, (text) => {
        const parts = text.match(/[\d.]+|[a-z]+|[^]/gi) ?? [];
        const word = random() < 0.2 ? (pick(random, parts) ?? "") : pick(random, words);
        return parts.toSpliced(random.integer(0, parts.length), Number(random() < 0.7), word).join("");
    });
}

export function mutateNumbers(random, original) {
    return repeat(random, [...original], (values) =>
        values.with(random.integer(0, values.length - 1), pick(random, random() < 0.7 ? numbers : values)),
    );
}
