/** The types in which a pretrained model's weights are stored. Routines know one by its place in this list. */
export const DTYPES = ["bf16", "f16", "f32"] as const;
export type Dtype = (typeof DTYPES)[number];

export const bytesOf = (dtype: Dtype): number => (dtype === "f32" ? 4 : 2);

function halfToFloat(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
}

export function toFloats(bytes: Uint8Array, dtype: Dtype): Float32Array {
  const { buffer } = new Uint8Array(bytes);
  if (dtype === "f32") return new Float32Array(buffer);
  if (dtype === "f16") return Float32Array.from(new Uint16Array(buffer), halfToFloat);
  return new Float32Array(Uint32Array.from(new Uint16Array(buffer), (bits) => bits << 16).buffer);
}
