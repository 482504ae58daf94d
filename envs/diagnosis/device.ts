import { below } from "../chance";
import type { Outcome, Random, Split } from "../contract";
import { readCommand, wordsOf } from "../phrases/words";

/** The first two parts hang on the water board, and the others on the air board. */
export const PARTS: readonly string[] = ["pump", "valve", "fan", "heater"];
export const BOARDS: readonly string[] = ["water", "air"];
export const MODELS: readonly string[] = ["A", "B", "C", "D"];
export const POINTS = 12;
export const PROBES = 4;
const FAULT_CHANCE = 0.3;

/** For each part, the test point that each model of its board wires it to. Each board has six points. */
const WIRING = [
  [4, 1, 3, 0],
  [5, 2, 0, 4],
  [7, 11, 8, 9],
  [8, 6, 10, 11],
];

export const UNSURE = 0;
export const FINE = 1;
export const BROKEN = 2;
export const NOTES = ["unsure", "fine", "broken"] as const;

/** The point of a probe that was typed wrongly, and the part behind a point that is not wired. */
export const NONE = -1;

export interface Device {
  /** The model of each board. */
  readonly models: readonly number[];
  /** FINE or BROKEN for each part. The agent never sees it. */
  readonly truth: readonly number[];
  /** The agent's belief about each part, which is also its only memory and its answer. */
  readonly notes: readonly number[];
  /** The points probed so far. */
  readonly probed: readonly number[];
  readonly reported?: boolean;
  readonly blanked?: boolean;
  readonly exact?: boolean;
}

function fresh(models: number[], truth: number[]): Device {
  return { models, truth, notes: PARTS.map(() => UNSURE), probed: [] };
}

/** Training never meets the four devices whose boards are of one model, though it meets each of their boards. */
export function start(split: Split, random: Random): Device {
  const water = below(MODELS.length, random);
  const air = split === "heldOut" ? water : (water + 1 + below(MODELS.length - 1, random)) % MODELS.length;
  const truth = PARTS.map(() => (random() < FAULT_CHANCE ? BROKEN : FINE));
  return fresh([water, air], truth);
}

export function partAt({ models }: Device, point: number): number {
  return WIRING.findIndex((points, part) => points[models[part >> 1]] === point);
}

/** The part that a probe of this point reports on. */
export function partRead(device: Device, point: number | undefined): number {
  return device.blanked || point === undefined ? NONE : partAt(device, point);
}

/** Whether a probe of this point, after the `earlier` ones, tests a part for the first time. */
export function isInformative(device: Device, point: number, earlier: readonly number[]): boolean {
  return partAt(device, point) !== NONE && !earlier.includes(point);
}

/** The notes that miss no reading and invent none. */
export function exactNotes(device: Device): number[] {
  const read = device.probed.map((point) => partRead(device, point));
  return device.truth.map((condition, part) => (read.includes(part) ? condition : UNSURE));
}

/** A true note counts 1, an unsure one ½ and a false one 0. */
export function accuracy({ truth }: Device, notes: readonly number[]): number {
  const credit = (note: number, part: number): number =>
    note === UNSURE ? 0.5 : Number(note === truth[part]);
  return notes.reduce((sum, note, part) => sum + credit(note, part), 0) / PARTS.length;
}

/** Names the broken parts, and the unsure ones with a question mark. */
export function report(notes: readonly number[]): string {
  const named = PARTS.flatMap((name, part) => [[`${name}?`], [], [name]][notes[part]]);
  return `report[${named.join(", ") || "none"}]`;
}

function readReport(text: string): number[] {
  const words: readonly string[] = text.toLowerCase().match(/\p{L}+\??/gu) ?? [];
  const understood = words.every((word) => [...PARTS, "none", "and", "the"].includes(word.replace("?", "")));
  return PARTS.map((name) => {
    if (!understood || words.includes(`${name}?`)) return UNSURE;
    return words.includes(name) ? BROKEN : FINE;
  });
}

/** A report ends the episode. Anything else spends a probe, on the point that it names or on none. */
export function act(device: Device, action: string): Outcome<Device> {
  const { verb, argument } = readCommand(action);
  if (verb === "report") {
    const notes = readReport(argument);
    const right = accuracy(device, notes) === 1;
    return {
      state: { ...device, notes, reported: true },
      reward: Number(right),
      status: right ? "solved" : "failed",
    };
  }
  if (device.probed.length === PROBES) return { state: device, reward: 0, status: "failed" };
  const typed = Number(argument.replace(/^probe/i, ""));
  const point = Number.isInteger(typed) && typed >= 1 && typed <= POINTS ? typed - 1 : NONE;
  return { state: { ...device, probed: [...device.probed, point] }, reward: 0, status: "ongoing" };
}

export function writeDevice({ models, truth }: Device): string {
  const broken = PARTS.filter((_, part) => truth[part] === BROKEN);
  return `Boards: ${models.map((model) => MODELS[model]).join(", ")}\nBroken: ${broken.join(", ") || "none"}`;
}

export function readDevice(text: string): Device {
  const [, letters, faults] = /boards\W*(.*?)broken(.*)/is.exec(text) ?? [];
  if (letters === undefined)
    throw new Error('Write "Boards: A, C", and then "Broken: pump, fan" or "Broken: none".');
  const models = (letters.toUpperCase().match(/\b(?!AND\b)\w+/g) ?? []).map((letter) =>
    MODELS.indexOf(letter),
  );
  if (models.length !== BOARDS.length || models.includes(-1))
    throw new Error(`Give the models of two boards, each one of ${MODELS.join(", ")}.`);
  const broken = wordsOf(faults.replaceAll(",", " ")).filter((word) => word !== "none" && word !== "and");
  const unknown = broken.find((word) => !PARTS.includes(word));
  if (unknown) throw new Error(`There is no part "${unknown}". The parts are ${PARTS.join(", ")}.`);
  return fresh(
    models,
    PARTS.map((name) => (broken.includes(name) ? BROKEN : FINE)),
  );
}
