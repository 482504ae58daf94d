/** Attention in WGSL. A workgroup takes one head of a row, and every sum is taken in the order of its list. */
import { byThread, each, inOrder, type ShaderSource } from "./shader";

/** Finds the entries of the head `own` among all rows' heads, and where its keys begin in a row of the cache. */
const ENTRIES = /* wgsl */ `
  let first = starts[own / p.heads];
  let count = starts[own / p.heads + 1] - first;
  let head = own % p.heads;
  let keys = head * p.kvHeads / p.heads * p.headSize;
  let values = keys + p.kvHeads * p.headSize;
  let stride = 2 * p.kvHeads * p.headSize;`;

/** Where the number of the head's entry j is. */
const share = (j: string): string => `(first + ${j}) * p.heads + head`;

/** out[entry] = x·(that entry's keys or values) / √headSize */
const dots = (out: string, x: string, side: string): string => /* wgsl */ `
  ${each("j", "count")} {
    let other = items[first + j] * stride + ${side};
    ${inOrder("sum", "p.headSize", `${x}[own * p.headSize + d] * cache[other + d]`)}
    ${out}[${share("j")}] = p.scale * sum;
  }
  storageBarrier();`;

/** out = Σ weights[entry]·(that entry's keys or values) */
const sums = (out: string, weights: string, side: string): string => /* wgsl */ `
  storageBarrier();
  ${each("i", "p.headSize")} {
    ${inOrder("sum", "count", `${weights}[${share("d")}] * cache[items[first + d] * stride + ${side} + i]`)}
    ${out}[own * p.headSize + i] = sum;
  }`;

/** For the head `own`, whose query is in the array `q`. */
export const attending = (q: string): string => /* wgsl */ `
  ${ENTRIES}
  ${dots("attention", q, "keys")}
  var top = attention[${share("0")}];
  for (var j = 1; j < count; j++) { top = max(top, attention[${share("j")}]); }
  storageBarrier();
  ${each("j", "count")} { attention[${share("j")}] = exp(attention[${share("j")}] - top); }
  storageBarrier();
  ${inOrder("total", "count", `attention[${share("d")}]`)}
  storageBarrier();
  ${each("j", "count")} { attention[${share("j")}] /= total; }
  ${sums("out", "attention", "values")}`;

export const ATTENTION = {
  attend: { scaled: true, body: `let own = item; ${attending("q")}` },

  attendBackward: {
    scaled: true,
    body: /* wgsl */ `
      let own = item;
      ${ENTRIES}
      ${dots("slopes", "dy", "values")}
      ${inOrder("mean", "count", `attention[${share("d")}] * slopes[${share("d")}]`)}
      storageBarrier();
      ${each("j", "count")} { slopes[${share("j")}] = attention[${share("j")}] * (slopes[${share("j")}] - mean); }
      ${sums("dq", "slopes", "keys")}`,
  },

  spread: byThread(
    "headSize",
    /* wgsl */ `
    let key = i / p.headSize / p.kvHeads;
    let group = p.heads / p.kvHeads;
    let firstHead = i / p.headSize % p.kvHeads * group;
    var byKey = 0.0; var byValue = 0.0;
    for (var e = starts[key]; e < starts[key + 1]; e++) {
      for (var head = firstHead; head < firstHead + group; head++) {
        let at = (items[e] * p.heads + head) * p.headSize + i % p.headSize;
        byKey += slopes[entries[e] * p.heads + head] * q[at];
        byValue += attention[entries[e] * p.heads + head] * dy[at];
      }
    }
    dCache[i + key * p.kvHeads * p.headSize] += byKey;
    dCache[i + (key + 1) * p.kvHeads * p.headSize] += byValue;`,
  ),
} satisfies Record<string, ShaderSource & { scaled?: true }>;
