import { BATCH, fused, lineReader, TILE_WGSL } from "./plan";

/**
 * The layers, on one tile. Thread j works out column j, so that neighbouring threads read neighbouring weights,
 * and activations pass from layer to layer in workgroup memory. `keep` saves them for a backward pass.
 * The state is the context c plus the embeddings of the tokens so far.
 */
function layers({ keeping }: { keeping: boolean }): string {
  return /* wgsl */ `
    ${TILE_WGSL}

    fn keep(at: u32, value: vec4f) -> vec4f {
      ${keeping ? "activations[record + at] = value;" : ""}
      return value;
    }

    fn leaky(x: vec4f) -> vec4f {
      return max(x, SLOPE * x);
    }

    // Column j of x·W + b, where x starts at work[x].
    fn dense(layer: Layer, x: u32, j: u32) -> vec4f {
      var sum = vec4f(weights[layer.bias + j]);
      for (var i = 0u; i < layer.inputs; i++) {
        sum += work[x + i] * weights[layer.weights + i * layer.outputs + j];
      }
      return sum;
    }

    // Column j of one row of a table for each lane, and 0 for a blank.
    fn lookUp(table: u32, width: u32, index: vec4i, j: u32) -> vec4f {
      let at = table + vec4u(max(index, vec4i(0))) * width + j;
      return select(vec4f(weights[at.x], weights[at.y], weights[at.z], weights[at.w]), vec4f(0), index < vec4i(0));
    }

    // h_t = f(body(f(state + position_t))) goes to LOW, and head_t(h_t) to LOGITS.
    fn predict(t: u32) {
      let place = places[t];
      let here = PLACES_AT + t * PLACE_STRIDE;
      for (var j = thread; j < CONTEXT; j += THREADS) {
        work[HIGH + j] = keep(here + INPUT_AT + j, leaky(state[j / THREADS] + weights[place.position + j]));
      }
      workgroupBarrier();
      for (var j = thread; j < HIDDEN; j += THREADS) {
        work[LOW + j] = keep(here + HIDDEN_AT + j, leaky(dense(plan.body, HIGH, j)));
      }
      workgroupBarrier();
      for (var j = thread; j < place.size; j += THREADS) {
        work[LOGITS + j] = keep(place.logitsAt + j, dense(place.head, LOW, j));
      }
      workgroupBarrier();
    }

    fn append(t: u32, tokens: vec4i) {
      for (var j = thread; j < CONTEXT; j += THREADS) {
        state[j / THREADS] += lookUp(places[t].embedding, CONTEXT, tokens, j);
      }
    }

    // ln p_j = inverseT·(logit_j − top) − logSum. One thread adds the few terms, always in the same order.
    struct Softmax { inverseT: f32, top: vec4f, logSum: vec4f, entropy: vec4f }

    fn softmax(size: u32, inverseT: f32) -> Softmax {
      var top = work[LOGITS];
      for (var j = 1u; j < size; j++) { top = max(top, work[LOGITS + j]); }
      var sum = vec4f(0);
      var weighted = vec4f(0);
      for (var j = 0u; j < size; j++) {
        let z = inverseT * (work[LOGITS + j] - top);
        let e = exp(z);
        sum += e;
        weighted += e * z;
      }
      let logSum = log(sum);
      return Softmax(inverseT, top, logSum, logSum - weighted / sum);
    }

    fn logProb(s: Softmax, tokens: vec4i) -> vec4f {
      let at = LOGITS + vec4u(max(tokens, vec4i(0)));
      return s.inverseT * (vec4f(work[at.x].x, work[at.y].y, work[at.z].z, work[at.w].w) - s.top) - s.logSum;
    }`;
}

/** Puts the context c of each row in the state. */
const ENCODE = /* wgsl */ `
  ${lineReader("observations", "i32")}

  fn encode() {
    for (var j = thread; j < ENCODER; j += THREADS) {
      var sum = vec4f(0);
      for (var field = 0u; field < plan.fields; field++) {
        sum += lookUp(plan.lists[field], ENCODER, observationsAt(field), j);
      }
      work[HIGH + j] = keep(FIRST_AT + j, leaky(sum + weights[plan.fieldBias + j]));
    }
    workgroupBarrier();
    for (var j = thread; j < ENCODER; j += THREADS) {
      work[LOW + j] = keep(SECOND_AT + j, leaky(dense(plan.encoder[0], HIGH, j)));
    }
    workgroupBarrier();
    for (var j = thread; j < CONTEXT; j += THREADS) { state[j / THREADS] = dense(plan.encoder[1], LOW, j); }
  }`;

/** Walks the places in order and fills in `scores`. The shader's `choose` draws or looks up the tokens of a place. */
const DECODE = /* wgsl */ `
  var<workgroup> chosen: vec4i;

  fn report(channel: u32, t: u32, values: vec4f) {
    for (var lane = 0u; lane < TILE; lane++) {
      scores[(channel * plan.places + t) * u32(p.rows) + rows[lane]] = values[lane];
    }
  }

  fn decode(inverseT: f32) {
    for (var t = 0u; t < plan.places; t++) {
      predict(t);
      if (thread == 0) {
        let s = softmax(places[t].size, inverseT);
        let tokens = choose(t, s);
        let blank = tokens < vec4i(0);
        let here = PLACES_AT + t * PLACE_STRIDE;
        let critic = Layer(HIDDEN, 1, plan.critic, plan.critic + HIDDEN);
        keep(here + NORMALISER_AT, s.top + s.logSum);
        report(TOKEN, t, keep(here + TOKEN_AT, vec4f(tokens)));
        report(LOG_PROB, t, select(logProb(s, tokens), vec4f(0), blank));
        report(ENTROPY, t, select(keep(here + ENTROPY_AT, s.entropy), vec4f(0), blank));
        report(VALUE, t, select(dense(critic, LOW, 0), vec4f(0), blank));
        chosen = tokens;
      }
      workgroupBarrier();
      append(t, chosen);
    }
  }`;

/** A whole reply for each row. One workgroup a tile. */
export const SAMPLE = fused("sample", `${BATCH}, *noise, out *scores, float temperature`, {
  helpers: /* wgsl */ `
    ${layers({ keeping: false })}
    ${ENCODE}
    ${DECODE}
    ${lineReader("noise", "f32")}
    var<private> nextPlace: vec4u;

    // The first token at which the running sum of probabilities passes the noise, or a blank if jumped over.
    fn choose(t: u32, s: Softmax) -> vec4i {
      let place = places[t];
      let goal = noiseAt(t);
      var sum = vec4f(0);
      var drawn = vec4u(0);
      for (var j = 0u; j + 1 < place.size; j++) {
        sum += exp(s.inverseT * (work[LOGITS + j] - s.top) - s.logSum);
        drawn += vec4u(sum <= goal);
      }
      let live = nextPlace == vec4u(t);
      let at = place.next + drawn;
      let next = vec4u(plan.lists[at.x], plan.lists[at.y], plan.lists[at.z], plan.lists[at.w]);
      nextPlace = select(nextPlace, next, live);
      return select(vec4i(-1), vec4i(drawn), live);
    }`,
  body: /* wgsl */ `
    enter(group);
    encode();
    decode(1 / p.temperature);`,
});

/** Scores given replies, and keeps a record for the backward pass. One workgroup a tile. */
export const SCORE = fused("score", `${BATCH}, #replies, out *scores, out *activations`, {
  helpers: /* wgsl */ `
    ${layers({ keeping: true })}
    ${ENCODE}
    ${DECODE}
    ${lineReader("replies", "i32")}

    fn choose(t: u32, s: Softmax) -> vec4i {
      return repliesAt(t);
    }`,
  body: /* wgsl */ `
    enter(group);
    for (var field = thread; field < plan.fields; field += THREADS) {
      keep(plan.fieldsAt + field, vec4f(observationsAt(field)));
    }
    encode();
    decode(1);`,
});

/** The workgroups of one tile of observations share out the replies, and each encodes once. */
export const CROSS_SCORE = fused("cross-score", `${BATCH}, #replies, out *sums, count, tiles`, {
  helpers: /* wgsl */ `
    ${layers({ keeping: false })}
    ${ENCODE}`,
  body: /* wgsl */ `
    let tiles = u32(p.tiles);
    enter(group % tiles);
    encode();
    let context = state;
    let count = u32(p.count);
    for (var reply = group / tiles; reply < count; reply += u32(p.workgroups) / tiles) {
      state = context;
      var sum = vec4f(0);
      for (var t = 0u; t < plan.places; t++) {
        let token = replies[t * count + reply];
        if (token >= 0) {
          predict(t);
          if (thread == 0) { sum += logProb(softmax(places[t].size, 1), vec4i(token)); }
          workgroupBarrier();
          append(t, vec4i(token));
        }
      }
      if (thread == 0) {
        for (var lane = 0u; lane < TILE; lane++) { sums[rows[lane] * count + reply] = sum[lane]; }
      }
    }`,
});
