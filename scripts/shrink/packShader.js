import { unpackShader } from "./unpackShader.js";

const scalars = { f32: "float", i32: "int", u32: "uint" };
const tokensOf = (code) => code.match(/[\w$.]+|[^]/g);
/** Fewer characters than this between two differences are cheaper to repeat than to mark. */
const shortestGap = 6;

/** WGSL with the rules of `unpackShader` undone, which makes it much like the function's GLSL. */
function likeGlsl(wgsl, glsl) {
    const typeOf = (name) => new RegExp(`(\\w+) ${name}=`).exec(glsl)?.[1] ?? "var";
    return wgsl
        .replace(/\b[fiu]32\b/g, (type) => scalars[type])
        .replace(/\b(vec\d|mat\dx\d)(?:f|([iu]))\b/g, "$2$1")
        .replace(/([+-])=1(?=[;)])/g, "$1$1")
        .replace(/\bloop\{(.*?)continuing\{break if!(.*?;)\}\}/g, "do{$1}while$2")
        .replace(/\bvar (\w+)=/g, (_, name) => `${typeOf(name)} ${name}=`)
        .replace(/^fn (.*?\))->(\w+)/m, (_, head, type) => `${type} ${head.replace(/(\w+):(\w+)/g, "$2 $1")}`);
}

/** Both texts in one, by the longest sequence of tokens that they share. */
function merge(first, second) {
    const [a, b] = [first, second].map(tokensOf);
    const shared = Array.from({ length: a.length + 1 }, () => new Int32Array(b.length + 1));
    for (let i = a.length - 1; i >= 0; i--) {
        for (let j = b.length - 1; j >= 0; j--) {
            const both = a[i] === b[j] ? a[i].length + shared[i + 1][j + 1] : 0;
            shared[i][j] = Math.max(both, shared[i + 1][j], shared[i][j + 1]);
        }
    }
    let [text, same, left, right] = ["", "", "", ""];
    const flush = () => {
        text += (left || right ? `'${left}@${right}'` : "") + same;
        same = left = right = "";
    };
    for (let [i, j] = [0, 0]; i < a.length || j < b.length;) {
        if (a[i] === b[j]) {
            same += a[i++];
            j++;
            continue;
        }
        if (same.length >= shortestGap || !(left || right)) {
            flush();
        }
        [left, right, same] = [left + same, right + same, ""];
        if (j === b.length || (i < a.length && shared[i + 1][j] >= shared[i][j + 1])) {
            left += a[i++];
        } else {
            right += b[j++];
        }
    }
    flush();
    return text;
}

/** What `unpackShader` makes a minified function from, exactly but for `var` in place of `let`; or `null` if it cannot. */
export function packShader({ name, glsl, wgsl }) {
    const wanted = wgsl.replace(/\blet /g, "var ");
    const packed = /^fn /m.test(wgsl) && merge(glsl, likeGlsl(wanted, glsl));
    const made = packed && unpackShader(packed);
    return made && made.name === name && made.glsl === glsl && made.wgsl === wanted ? packed : null;
}
