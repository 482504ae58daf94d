// AssemblyScript. The tokens of one place, one for each row. A negative token is blank.
import { dot } from "./rows";

/**
 * Follows the grammar. A row whose next place is this one keeps its token and moves on to next[token]; any
 * other row's token turns blank. Each row's `firstId + token` goes to ids[i·idStride].
 */
export function follow(
  tokens: usize,
  nextPlaces: usize,
  next: usize,
  ids: usize,
  idStride: i32,
  firstId: i32,
  place: i32,
  rows: i32,
): void {
  for (let i = 0; i < rows; i++, tokens += 4, nextPlaces += 4, ids += idStride << 2) {
    if (load<i32>(nextPlaces) == place) store<i32>(nextPlaces, load<i32>(next + (load<i32>(tokens) << 2)));
    else store<i32>(tokens, -1);
    store<i32>(ids, firstId + load<i32>(tokens));
  }
}

/** Writes the token and, unless it is blank, its log-probability, entropy and value, `channel` floats apart. */
export function record(
  scores: usize,
  channel: i32,
  tokens: usize,
  logProbs: usize,
  columns: i32,
  entropies: usize,
  hidden: usize,
  critic: usize,
  rows: i32,
  width: i32,
): void {
  for (let i = 0; i < rows; i++, scores += 4) {
    const token = load<i32>(tokens + (i << 2));
    store<f32>(scores, <f32>token);
    if (token < 0) continue;
    store<f32>(scores + channel * 4, load<f32>(logProbs + ((i * columns + token) << 2)));
    store<f32>(scores + channel * 8, load<f32>(entropies + (i << 2)));
    store<f32>(scores + channel * 12, dot(hidden + ((i * width) << 2), critic, width));
  }
}
