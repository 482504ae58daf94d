import { BATCH, fused, lineReader, TILE_WGSL } from "./plan";

/** Takes the derivatives by the scores back through the layers, row by row. One workgroup a tile. */
export const BACKWARD = fused("backward", `${BATCH}, *activations, *byScores, out *derivatives`, {
  types: { weights: "array<vec4f>" },
  helpers: /* wgsl */ `
    ${TILE_WGSL}
    ${lineReader("byScores", "f32")}
    // In this shader, work and state hold derivatives. Those by the critic are shared out as the state is.
    var<private> byCritic: array<vec4f, (CRITIC + THREADS - 1) / THREADS>;

    fn keep(at: u32, value: vec4f) -> vec4f {
      derivatives[record + at] = value;
      return value;
    }

    // Entry i of dy·Wᵀ, taken back through the leaky ReLU whose outputs start at \`x\` in the record.
    fn denseBack(layer: Layer, dy: u32, x: u32, i: u32) -> vec4f {
      let row = (layer.weights + i * layer.outputs) / 4;
      var sum = vec4f(0);
      for (var j = 0u; j < layer.outputs; j += 4) {
        sum += mat4x4f(work[dy + j], work[dy + j + 1], work[dy + j + 2], work[dy + j + 3]) * weights[row + j / 4];
      }
      return keep(x + i, select(SLOPE * sum, sum, activations[record + x + i] > vec4f(0)));
    }

    fn placeBack(t: u32, inBatch: vec4<bool>) {
      let place = places[t];
      let here = PLACES_AT + t * PLACE_STRIDE;
      let token = activations[record + here + TOKEN_AT];
      let live = inBatch & (token >= vec4f(0));
      let a = select(vec4f(0), byScoresAt(LOG_PROB * plan.places + t), live);
      let b = select(vec4f(0), byScoresAt(ENTROPY * plan.places + t), live);
      let byValue = select(vec4f(0), byScoresAt(VALUE * plan.places + t), live);

      // By logit j: a·(1[j = token] − p_j) − b·p_j·(ln p_j + H), and 0 for padding.
      for (var j = thread; j < place.head.outputs; j += THREADS) {
        var byLogit = vec4f(0);
        if (j < place.size) {
          let logP = activations[record + place.logitsAt + j] - activations[record + here + NORMALISER_AT];
          let entropy = activations[record + here + ENTROPY_AT];
          byLogit = a * vec4f(token == vec4f(f32(j))) - exp(logP) * (a + b * (logP + entropy));
        }
        work[LOGITS + j] = keep(place.logitsAt + j, byLogit);
      }
      // The critic reads the hidden state but sends no gradient into it. Its bias comes last.
      for (var j = thread; j <= HIDDEN; j += THREADS) {
        byCritic[j / THREADS] += byValue * select(activations[record + here + HIDDEN_AT + j], vec4f(1), j == HIDDEN);
      }
      workgroupBarrier();
      for (var i = thread; i < HIDDEN; i += THREADS) {
        work[LOW + i] = denseBack(place.head, LOGITS, here + HIDDEN_AT, i);
      }
      workgroupBarrier();
      for (var i = thread; i < CONTEXT; i += THREADS) {
        // So far the state's derivative covers the later places, which are the ones that read this token.
        let later = keep(here + EMBEDDING_AT + i, state[i / THREADS]);
        state[i / THREADS] = later + denseBack(plan.body, LOW, here + INPUT_AT, i);
      }
    }`,
  body: /* wgsl */ `
    enter(group);
    let inBatch = rows == TILE * group + vec4u(0, 1, 2, 3);
    for (var t = plan.places; t > 0; t--) { placeBack(t - 1, inBatch); }
    for (var j = thread; j < CRITIC; j += THREADS) { keep(CRITIC_AT + j, byCritic[j / THREADS]); }
    for (var j = thread; j < CONTEXT; j += THREADS) { work[HIGH + j] = keep(CONTEXT_AT + j, state[j / THREADS]); }
    workgroupBarrier();
    for (var i = thread; i < ENCODER; i += THREADS) {
      work[LOW + i] = denseBack(plan.encoder[1], HIGH, SECOND_AT, i);
    }
    workgroupBarrier();
    for (var i = thread; i < ENCODER; i += THREADS) { denseBack(plan.encoder[0], LOW, FIRST_AT, i); }`,
});

/**
 * The gradient by every weight, from the two records. A thread owns four neighbouring weights and adds up the
 * tiles in order, so there are no atomics and every run gives the same bits.
 */
export const GRADIENT = fused(
  "gradient",
  "#plan, #terms, *activations, *derivatives, out *gradient, tiles, size",
  {
    helpers: /* wgsl */ `
    fn termOf(weight: u32) -> Term {
      var low = 0u;
      var high = plan.terms;
      while (high - low > 1) {
        let middle = (low + high) / 2;
        if (terms[middle].start <= weight) { low = middle; } else { high = middle; }
      }
      return terms[low];
    }`,
    body: /* wgsl */ `
    let weight = 4 * (group * THREADS + thread);
    if (weight >= u32(p.size)) { return; }
    let term = termOf(weight);
    let i = (weight - term.start) / term.columns;
    let j = (weight - term.start) % term.columns;
    let xAt = term.xAt + select(0, i, term.kind == DENSE);
    var sum = vec4f(0);
    for (var tile = 0u; tile < u32(p.tiles); tile++) {
      for (var t = 0u; t < term.repeats; t++) {
        let record = tile * plan.record + t * PLACE_STRIDE;
        var x = activations[record + xAt];
        if (term.kind == ONE_HOT) { x = vec4f(x == vec4f(f32(i))); }
        if (term.kind == BIAS) { x = vec4f(1); }
        if (all(x == vec4f(0))) { continue; }
        let dy = record + term.dyAt + j;
        sum += x * mat4x4f(derivatives[dy], derivatives[dy + 1], derivatives[dy + 2], derivatives[dy + 3]);
      }
    }
    gradient[weight / 4] = sum;`,
  },
);
