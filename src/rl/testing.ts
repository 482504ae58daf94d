// Shared by the property tests of this folder.
import fc from "fast-check";

/** Checks a property on the same 100 inputs every time. */
export function forAll<Input>(inputs: fc.Arbitrary<Input>, check: (input: Input) => void): void {
  fc.assert(
    fc.property(inputs, (input) => void check(input)),
    { seed: 1 },
  );
}

/** Multiples of 0.01 from `low` to `high`. */
export function decimal(low: number, high: number): fc.Arbitrary<number> {
  return fc.integer({ min: low * 100, max: high * 100 }).map((hundredths) => hundredths / 100);
}

/** Lists of `minLength` to `maxLength` decimals. */
export function decimals(
  low: number,
  high: number,
  minLength: number,
  maxLength: number,
): fc.Arbitrary<number[]> {
  return fc.array(decimal(low, high), { minLength, maxLength });
}
