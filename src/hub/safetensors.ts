/** The safetensors format: the length of a JSON header in eight bytes, that header, and then the values. */
import { z } from "zod";
import { bytesOf, DTYPES, toFloats } from "../model/device/stored";
import type { StoredTensor } from "../model/lm/contract";
import { InputError, quote } from "../config/errors";
import { refuseLfsPointer, sizeInWords, type Folder } from "./folder";

const LONGEST_HEADER = 100e6;

const whole = z.int().nonnegative();
const ENTRY = z.object({ dtype: z.string(), shape: z.array(whole), data_offsets: z.tuple([whole, whole]) });

export function valueCount(shape: readonly number[]): number {
  return shape.reduce((a, b) => a * b, 1);
}

export function byteCount({ dtype, shape }: Pick<StoredTensor, "dtype" | "shape">): number {
  return bytesOf(dtype) * valueCount(shape);
}

/** Reads only the header. The values are read when they are asked for. */
export async function readSafetensors(folder: Folder, name: string): Promise<Map<string, StoredTensor>> {
  const file = folder.files.get(name);
  if (!file) throw new InputError(`${folder.name} has no ${quote(name)}.`);
  const where = `${name} of ${folder.name}`;
  const cutOff = (whole?: number): InputError =>
    new InputError(
      `${where} is cut off: ${whole ? `its last ${sizeInWords(whole - file.size)} are missing` : `it has only ${sizeInWords(file.size)}`}. Download it again.`,
    );
  const damaged = new InputError(`${where} is damaged, or is not a safetensors file.`);

  const beginning = await file.bytes(0, Math.min(64, file.size));
  refuseLfsPointer(new TextDecoder().decode(beginning), where);
  if (beginning.length < 8) throw cutOff();
  const start = 8 + Number(new DataView(beginning.buffer, beginning.byteOffset).getBigUint64(0, true));
  if (start > LONGEST_HEADER) throw damaged;
  if (start > file.size) throw cutOff();
  const text = new TextDecoder().decode(await file.bytes(8, start));
  let entries: Record<string, z.infer<typeof ENTRY>>;
  try {
    const header = JSON.parse(text);
    delete header.__metadata__;
    entries = z.record(z.string(), ENTRY).parse(header);
  } catch {
    throw damaged;
  }

  const end = Object.values(entries).reduce((last, entry) => Math.max(last, entry.data_offsets[1]), 0);
  if (start + end > file.size) throw cutOff(start + end);
  const tensors = new Map<string, StoredTensor>();
  for (const [key, { dtype: written, shape, data_offsets: offsets }] of Object.entries(entries)) {
    const dtype = DTYPES.find((known) => known === written.toLowerCase());
    if (!dtype)
      throw new InputError(
        `${where} ${written === "F64" ? "is in double precision" : "is quantised"}: ${quote(key)} is stored as ${quote(written)}. Use weights in bf16, f16 or f32.`,
      );
    if (offsets[1] - offsets[0] !== byteCount({ dtype, shape })) throw damaged;
    const at = start + offsets[0];
    tensors.set(key, { dtype, shape, bytes: (from, to) => file.bytes(at + from, at + to) });
  }
  return tensors;
}

export async function valuesOf(tensor: StoredTensor): Promise<Float32Array> {
  return toFloats(await tensor.bytes(0, byteCount(tensor)), tensor.dtype);
}

export interface WrittenTensor {
  readonly dtype: StoredTensor["dtype"];
  readonly shape: readonly number[];
  readonly values: ArrayBufferView;
}

export function writeSafetensors(tensors: ReadonlyMap<string, WrittenTensor>): Uint8Array {
  const header: Record<string, unknown> = { __metadata__: { format: "pt" } };
  let length = 0;
  for (const [name, { dtype, shape, values }] of tensors)
    header[name] = {
      dtype: dtype.toUpperCase(),
      shape,
      data_offsets: [length, (length += values.byteLength)],
    };
  const text = new TextEncoder().encode(JSON.stringify(header));
  const padded = 8 * Math.ceil(text.length / 8);
  const file = new Uint8Array(8 + padded + length).fill(0x20, 8, 8 + padded);
  new DataView(file.buffer).setBigUint64(0, BigInt(padded), true);
  file.set(text, 8);
  let at = 8 + padded;
  for (const { values } of tensors.values()) {
    file.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), at);
    at += values.byteLength;
  }
  return file;
}
