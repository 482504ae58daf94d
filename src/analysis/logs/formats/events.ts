// TensorBoard's event files. A record is a length (8 bytes), a checksum (4), an `Event` protobuf and a checksum (4).
import { PbfReader, PbfWriter } from "pbf";
import type { Reader } from "../../read/input";
import { UNUSED, type Collector } from "./collector";
import type { Entries } from "./entries";
import { SUMMARY_KEY } from "./names";

const BEFORE = 12;
const AFTER = 4;
/** A longer record is a model's graph or a video, and is passed over without being held. */
const LONGEST = 2 ** 20;

// The numbers of fields in TensorFlow's event.proto, summary.proto and tensor.proto.
const EVENT = { time: 1, step: 2, version: 3, summary: 5 };
const SUMMARY = { value: 1 };
const VALUE = { tag: 1, simpleValue: 2, tensor: 8 };
const TENSOR = { dtype: 1, content: 4, floats: 5, doubles: 6 };
const DTYPE = { float: 1, double: 2 };

interface Scalar {
  tag: string;
  dtype?: number;
  value?: number;
}

interface Event {
  step: number;
  readonly scalars: Scalar[];
}

/** A single-precision 0.1 is 0.10000000149, and is given back the digits that it had. */
const fromFloat = (value: number): number => Number(value.toPrecision(7));

function readTensor(field: number, scalar: Scalar, pbf: PbfReader): void {
  const only = (values: number[]): number | undefined => (values.length === 1 ? values[0] : undefined);
  if (field === TENSOR.dtype) scalar.dtype = pbf.readVarint();
  else if (field === TENSOR.floats) scalar.value = only(pbf.readPackedFloat().map(fromFloat));
  else if (field === TENSOR.doubles) scalar.value = only(pbf.readPackedDouble());
  else if (field === TENSOR.content) {
    const content = new PbfReader(pbf.readBytes());
    if (scalar.dtype === DTYPE.float && content.length === 4) scalar.value = fromFloat(content.readFloat());
    if (scalar.dtype === DTYPE.double && content.length === 8) scalar.value = content.readDouble();
  }
}

function readValue(field: number, scalar: Scalar, pbf: PbfReader): void {
  if (field === VALUE.tag) scalar.tag = pbf.readString();
  else if (field === VALUE.simpleValue) scalar.value = fromFloat(pbf.readFloat());
  else if (field === VALUE.tensor) pbf.readMessage(readTensor, scalar);
}

function readSummary(field: number, event: Event, pbf: PbfReader): void {
  if (field === SUMMARY.value) event.scalars.push(pbf.readMessage(readValue, { tag: "" }));
}

function readEvent(field: number, event: Event, pbf: PbfReader): void {
  if (field === EVENT.step) event.step = pbf.readVarint(true);
  else if (field === EVENT.summary) pbf.readMessage(readSummary, event);
}

function eventIn(pbf: PbfReader, start: number, end: number): Event | undefined {
  try {
    pbf.pos = start;
    const event = pbf.readFields<Event>(readEvent, { step: 0, scalars: [] }, end);
    return pbf.pos === end ? event : undefined;
  } catch {
    return undefined;
  }
}

/** Every event file opens with a record of its version. */
export function isEventFile(head: string): boolean {
  return head.slice(0, 60).includes("brain.Event:") && head.includes("\0");
}

export function eventReader(collector: Collector): Reader {
  let run: Entries | undefined;
  let summaryStep: number | undefined;
  const take = ({ step, scalars }: Event): void => {
    if (step !== summaryStep) summaryStep = undefined;
    for (const { tag, value } of scalars) {
      if (tag.endsWith(SUMMARY_KEY)) summaryStep = step;
      if (value === undefined || summaryStep !== undefined) continue;
      const key = collector.key(tag);
      if (key === UNUSED) continue;
      collector.begin((run ??= collector.addRun("TensorBoard events")), step);
      collector.put(key, Number.isNaN(value) ? Infinity : value);
    }
  };

  let rest = new Uint8Array();
  let passOver = 0;
  function push(chunk: Uint8Array): void {
    const held = new Uint8Array(rest.length + chunk.length);
    held.set(rest);
    held.set(chunk, rest.length);
    const pbf = new PbfReader(held);
    let at = passOver;
    while (at + BEFORE <= held.length) {
      pbf.pos = at;
      const length = pbf.readFixed64();
      const end = at + BEFORE + length;
      if (length <= LONGEST) {
        if (end + AFTER > held.length) break;
        collector.line++;
        const event = eventIn(pbf, at + BEFORE, end);
        if (event) take(event);
        else collector.note("event", () => `Record ${collector.line} is damaged, and was left out.`);
      }
      at = end + AFTER;
    }
    passOver = Math.max(0, at - held.length);
    rest = held.slice(at);
  }
  function end(): void {
    if (rest.length === 0 && passOver === 0) return;
    collector.note(
      "cut",
      () => `It is cut short or damaged after record ${collector.line}, where reading stopped.`,
    );
  }
  return { push, end };
}

/** CRC-32C, masked as TensorFlow's records have it. TensorBoard drops a record whose checksums are wrong. */
function checksum(bytes: Uint8Array): number {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  }
  return (((~crc >>> 15) | (~crc << 17)) + 0xa282ead8) >>> 0;
}

function record(write: (pbf: PbfWriter) => void): Uint8Array {
  const pbf = new PbfWriter();
  // Weights & Biases orders events by their times, and loses steps that share one, so milliseconds are too coarse.
  pbf.writeDoubleField(EVENT.time, (performance.timeOrigin + performance.now()) / 1000);
  write(pbf);
  const event = pbf.finish();
  const framed = new Uint8Array(BEFORE + event.length + AFTER);
  const view = new DataView(framed.buffer);
  view.setUint32(0, event.length, true);
  view.setUint32(8, checksum(framed.subarray(0, 8)), true);
  framed.set(event, BEFORE);
  view.setUint32(BEFORE + event.length, checksum(event), true);
  return framed;
}

export function eventOpening(): Uint8Array {
  return record((pbf) => pbf.writeStringField(EVENT.version, "brain.Event:2"));
}

export function scalarsEvent(
  step: number,
  scalars: readonly (readonly [tag: string, value: number])[],
): Uint8Array {
  const writeValue = ([tag, value]: (typeof scalars)[number], pbf: PbfWriter): void => {
    pbf.writeStringField(VALUE.tag, tag);
    pbf.writeFloatField(VALUE.simpleValue, value);
  };
  return record((pbf) => {
    pbf.writeVarintField(EVENT.step, step);
    pbf.writeMessage(
      EVENT.summary,
      () => scalars.forEach((one) => pbf.writeMessage(SUMMARY.value, writeValue, one)),
      {},
    );
  });
}
