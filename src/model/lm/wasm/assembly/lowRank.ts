// AssemblyScript. `../../routines.ts` says what each routine computes.
import { addRows, at, dotRows, scratch } from "./vectors";

export function project(
  from: i32,
  to: i32,
  low: usize,
  x: usize,
  weights: usize,
  offset: i32,
  rank: i32,
  width: i32,
  scale: f32,
): void {
  for (let row = from; row < to; row++) {
    dotRows(scratch, at(x, row * width), width, at(weights, offset), width, 0, rank, scale);
    for (let r = 0; r < rank; r++) store<f32>(at(low, row * rank + r), load<f32>(at(scratch, r)));
  }
}

export function expand(
  from: i32,
  to: i32,
  y: usize,
  low: usize,
  weights: usize,
  offset: i32,
  rank: i32,
  width: i32,
): void {
  for (let row = from; row < to; row++)
    addRows(at(y, row * width), at(low, row * rank), 1, width, at(weights, offset), width, 0, rank);
}

export function outer(
  from: i32,
  to: i32,
  gradient: usize,
  low: usize,
  x: usize,
  offset: i32,
  rank: i32,
  width: i32,
  rows: i32,
): void {
  for (let r = from; r < to; r++)
    addRows(at(gradient, offset + r * width), at(low, r), rank, width, x, width, 0, rows);
}
