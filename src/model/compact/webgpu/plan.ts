import { CONTEXT, ENCODER, HIDDEN, SLOPE, type CompactLayout } from "../layout";
import { padded, type Dense } from "../../layout";
import { ENTROPY, LOG_PROB, TOKEN, VALUE } from "../../network";
import { shader, type Shader } from "../../webgpu/shader";

/** A workgroup takes a tile of four rows, as the lanes of a vec4, so that each weight it reads is used four times. */
export const TILE = 4;
/** The logits of one place must fit in workgroup memory, beside the hidden layer. */
export const MAX_TOKENS = 2 * ENCODER - HIDDEN;

/**
 * A tile's record, in vec4s: the encoder, the critic, the places, then each place's logits and the observed
 * fields. The forward pass leaves its activations in one record. The backward pass leaves the loss's derivatives
 * by them, before the nonlinearity, at the same offsets of another.
 */
const [FIRST_AT, SECOND_AT, CONTEXT_AT, CRITIC_AT] = [0, ENCODER, 2 * ENCODER, 2 * ENCODER + CONTEXT];
const CRITIC = padded(HIDDEN + 1);
const PLACES_AT = CRITIC_AT + CRITIC;
/** Within a place. */
const [INPUT_AT, HIDDEN_AT, EMBEDDING_AT, TOKEN_AT] = [0, CONTEXT, CONTEXT + HIDDEN, 2 * CONTEXT + HIDDEN];
const [NORMALISER_AT, ENTROPY_AT] = [TOKEN_AT + 1, TOKEN_AT + 2];
const PLACE_STRIDE = padded(ENTROPY_AT + 1);

/** What a matrix of weights multiplies: activations, the one-hot form of an index, or a constant 1. */
const [DENSE, ONE_HOT, BIAS] = [0, 1, 2];

const PLAN = ["fields", "places", "terms", "record", "fieldsAt", "fieldBias", "critic"] as const;
const LAYER = ["inputs", "outputs", "weights", "bias"] as const;
const PLACE = ["size", "embedding", "position", "next", "logitsAt"] as const;
const TERM = ["start", "kind", "columns", "xAt", "dyAt", "repeats"] as const;

/** A matrix of weights, whose gradient is Σ xᵀ·dy over the rows, and over `repeats` places that share it. */
type Term = Record<(typeof TERM)[number], number>;

/** A layout as the shaders read it. */
export interface Plan {
  /** The vec4s in a tile's record. */
  readonly record: number;
  readonly tables: readonly [plan: Int32Array, places: Int32Array, terms: Int32Array];
}

function constants(values: Record<string, number>): string {
  const lines = Object.entries(values).map(
    ([name, x]) => `const ${name} = ${x}${Number.isInteger(x) ? "u" : ""};`,
  );
  return lines.join("\n");
}

const members = (names: readonly string[]): string => names.map((name) => `${name}: u32,`).join(" ");

const PLAN_WGSL = /* wgsl */ `
  ${constants({ ENCODER, CONTEXT, HIDDEN, CRITIC, SLOPE, TOKEN, LOG_PROB, ENTROPY, VALUE })}
  ${constants({ FIRST_AT, SECOND_AT, CONTEXT_AT, CRITIC_AT, PLACES_AT, PLACE_STRIDE })}
  ${constants({ INPUT_AT, HIDDEN_AT, EMBEDDING_AT, TOKEN_AT, NORMALISER_AT, ENTROPY_AT })}
  ${constants({ TILE, DENSE, ONE_HOT, BIAS })}
  struct Layer { ${members(LAYER)} }
  struct Place { ${members(PLACE)} head: Layer }
  struct Term { ${members(TERM)} }
  // \`lists\` holds each field's table, and then the place that follows each token.
  struct Plan { ${members(PLAN)} encoder: array<Layer, 2>, body: Layer, lists: array<u32> }
  var<private> thread: u32;`;

/** The arguments that every shader over a batch's tiles begins with. */
export const BATCH = "#plan, #places, *weights, rows, #observations";

const TYPES = {
  plan: "Plan",
  places: "array<Place>",
  terms: "array<Term>",
  ...Object.fromEntries(["observations", "replies"].map((name) => [name, "array<i32>"])),
  ...Object.fromEntries(
    ["weights", "noise", "scores", "byScores", "sums"].map((name) => [name, "array<f32>"]),
  ),
  ...Object.fromEntries(["activations", "derivatives", "gradient"].map((name) => [name, "array<vec4f>"])),
};

/** These shaders count in u32. The body sees its workgroup as `group`, and all see their own number as `thread`. */
export function fused(
  name: string,
  signature: string,
  code: { helpers: string; body: string; types?: object },
): Shader {
  const body = `thread = u32(t); let group = u32(item); ${code.body}`;
  return shader(name, signature, {
    helpers: PLAN_WGSL + code.helpers,
    body,
    types: { ...TYPES, ...code.types },
  });
}

/** What a workgroup holds of its tile. Lanes past the end of the batch repeat its last row. */
export const TILE_WGSL = /* wgsl */ `
  // Two layers at a time, one at LOW and one at HIGH. Logits lie right after the hidden layer, and so over HIGH.
  const LOW = 0u;
  const HIGH = ENCODER;
  const LOGITS = LOW + HIDDEN;
  var<workgroup> work: array<vec4f, 2 * ENCODER>;

  // Only one thread ever touches column j of the state, so it keeps it to itself, at j / THREADS.
  var<private> state: array<vec4f, (CONTEXT + THREADS - 1) / THREADS>;
  var<private> record: u32;
  var<private> rows: vec4u;

  fn enter(tile: u32) {
    record = tile * plan.record;
    rows = min(TILE * tile + vec4u(0, 1, 2, 3), vec4u(u32(p.rows) - 1));
  }`;

/** Defines `<buffer>At(line)`, which reads the tile's rows from one line of a [lines, rows] buffer. */
export function lineReader(buffer: string, type: "i32" | "f32"): string {
  return /* wgsl */ `
    fn ${buffer}At(line: u32) -> vec4<${type}> {
      let at = line * u32(p.rows) + rows;
      return vec4(${buffer}[at.x], ${buffer}[at.y], ${buffer}[at.z], ${buffer}[at.w]);
    }`;
}

function pack<Key extends string>(keys: readonly Key[], values: Record<Key, number>): number[] {
  return keys.map((key) => values[key]);
}

/** Every weight belongs to one term, and the terms are in the order of their weights. */
function termsOf(layout: CompactLayout, located: readonly { logitsAt: number }[], fieldsAt: number): Term[] {
  function term(start: number, kind: number, columns: number, xAt: number, dyAt: number, repeats = 1): Term {
    return { start, kind, columns, xAt, dyAt, repeats };
  }
  const dense = ({ weights, bias, outputs }: Dense, xAt: number, dyAt: number, repeats = 1): Term[] => [
    term(weights, DENSE, outputs, xAt, dyAt, repeats),
    term(bias, BIAS, outputs, 0, dyAt, repeats),
  ];
  return [
    ...layout.fields.map(({ firstRow }, i) =>
      term(layout.table + firstRow * ENCODER, ONE_HOT, ENCODER, fieldsAt + i, FIRST_AT),
    ),
    term(layout.fieldBias, BIAS, ENCODER, 0, FIRST_AT),
    ...dense(layout.encoder[0], FIRST_AT, SECOND_AT),
    ...dense(layout.encoder[1], SECOND_AT, CONTEXT_AT),
    ...dense(layout.body, PLACES_AT + INPUT_AT, PLACES_AT + HIDDEN_AT, layout.places.length),
    ...layout.places.flatMap(({ embedding, position, head }, t) => {
      const here = PLACES_AT + t * PLACE_STRIDE;
      return [
        term(embedding, ONE_HOT, CONTEXT, here + TOKEN_AT, here + EMBEDDING_AT),
        term(position, BIAS, CONTEXT, 0, here + INPUT_AT),
        ...dense(head, here + HIDDEN_AT, located[t].logitsAt),
      ];
    }),
    term(layout.critic, BIAS, CRITIC, 0, CRITIC_AT),
  ].sort((a, b) => a.start - b.start);
}

export function planOf(layout: CompactLayout): Plan {
  const lists = layout.fields.map(({ firstRow }) => layout.table + firstRow * ENCODER);
  let end = PLACES_AT + layout.places.length * PLACE_STRIDE;
  const places = layout.places.map((place) => {
    const located = { ...place, next: lists.length, logitsAt: end };
    lists.push(...place.next);
    end += place.head.outputs;
    return located;
  });
  const terms = termsOf(layout, places, end);
  const record = padded(end + layout.fields.length);
  const counts = { fields: layout.fields.length, places: places.length, terms: terms.length };
  const header = pack(PLAN, { ...layout, ...counts, record, fieldsAt: end });
  const layers = [...layout.encoder, layout.body].flatMap((layer) => pack(LAYER, layer));
  return {
    record,
    tables: [
      new Int32Array([...header, ...layers, ...lists]),
      new Int32Array(places.flatMap((place) => [...pack(PLACE, place), ...pack(LAYER, place.head)])),
      new Int32Array(terms.flatMap((term) => pack(TERM, term))),
    ],
  };
}
