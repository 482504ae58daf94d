/** Attention in WGSL. A few threads, its lanes, share one head of a row, and every sum is taken in the order of its list. */
import { byThread, inOrder, THREADS, type Arguments, type ShaderSource } from "./shader";

const lanesOf = ({ headSize }: Arguments): number => Math.min(16, 2 ** Math.floor(Math.log2(headSize / 4)));

/** The scale is worked out here, since every card would round it in its own way. */
export const derived = {
  lanes: lanesOf,
  "float scale": ({ headSize }: Arguments): number => 1 / Math.sqrt(headSize),
};

/** A loop whose turns the lanes share. */
const each = (index: string, end: string): string =>
  `for (var ${index} = t % p.lanes; ${index} < ${end}; ${index} += p.lanes)`;

/** Finds the entries of the head `own` among all rows' heads, and where its keys begin in a row of the cache. From `end` on there are none. */
const ENTRIES = /* wgsl */ `
  let first = starts[own / p.heads];
  let count = select(0, starts[own / p.heads + 1] - first, own < end);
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
  ${each("i", "min(count, 1) * p.headSize")} {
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
  if (p.out >= 0) { ${sums("out", "attention", "values")} }`;

const byHead = (body: string): ShaderSource => ({
  derived,
  groups: (heads, args) => Math.ceil((heads * lanesOf(args)) / THREADS),
  body: `let own = (item * THREADS + t) / p.lanes; let end = p.itemCount; ${body}`,
});

export const ATTENTION = {
  attend: byHead(attending("q")),

  attendBackward: byHead(/* wgsl */ `
      ${ENTRIES}
      ${dots("slopes", "dy", "values")}
      ${inOrder("mean", "count", `attention[${share("d")}] * slopes[${share("d")}]`)}
      storageBarrier();
      ${each("j", "count")} { slopes[${share("j")}] = attention[${share("j")}] * (slopes[${share("j")}] - mean); }
      ${sums("dq", "slopes", "keys")}`),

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
} satisfies Record<string, ShaderSource>;
