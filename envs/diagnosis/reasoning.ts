import { below, muddled, range } from "../chance";
import type { Critique, Grammar, Inquiry, Random, Reply } from "../contract";
import { answerPlace, claimPlace, meaningAt, speak } from "../phrases/grammar";
import { tokenAt } from "../play/reply";
import {
  accuracy,
  type Device,
  exactNotes,
  FINE,
  isInformative,
  NONE,
  NOTES,
  partRead,
  PARTS,
  POINTS,
  PROBES,
  report,
  UNSURE,
} from "./device";

const POINT = PARTS.length;
/** The teacher writes a reading down this often, and garbles this share of its notes. */
const ATTENTION = 0.3;
const GARBLED = 0.1;

/** A note on each part, then a test point. */
export const GRAMMAR: Grammar = [
  ...PARTS.map((part) =>
    claimPlace(
      part,
      [],
      [
        [
          `I have no reading for the ${part}.`,
          `The ${part} is still untested.`,
          `I know nothing of the ${part} yet.`,
        ],
        [`The ${part} is fine.`, `The ${part} works as it should.`, `I can rule out the ${part}.`],
        [`The ${part} is broken.`, `The ${part} has failed.`, `There is a fault in the ${part}.`],
      ],
    ),
  ),
  answerPlace(
    "test point",
    range(POINTS).map((point) => `probe[${point + 1}]`),
  ),
];

/** A note that the reply skips stays as it was. */
function notesOf(device: Device, reply: Reply): number[] {
  if (device.exact) return exactNotes(device);
  return device.notes.map((note, part) => tokenAt(GRAMMAR, reply, part)?.meaning ?? note);
}

/** After the last probe the notes are the answer, and the reply's test point is not used. */
export function actions(device: Device, reply: Reply): string[] {
  if (device.probed.length < PROBES) return [GRAMMAR[POINT].tokens[reply[POINT]].text];
  // A part is likelier fine than broken, so that is the exact updater's best guess at an untested one.
  return [report(notesOf(device, reply).map((note) => (device.exact && note === UNSURE ? FINE : note)))];
}

/** "Untested" is a claim too: it is false of a part whose reading the agent was given. */
export function check(device: Device, reply: Reply, part: number): boolean {
  const note = meaningAt(GRAMMAR, reply, part);
  return note === (note === UNSURE ? exactNotes(device) : device.truth)[part];
}

/** Probes at random, and mostly fails to write down what it reads. */
export function teach(device: Device, random: Random): Reply {
  const part = partRead(device, device.probed.at(-1));
  const notes =
    part !== NONE && random() < ATTENTION ? device.notes.with(part, device.truth[part]) : device.notes;
  const garbled = notes.map((note) => muddled(note, NOTES.length, GARBLED, random));
  return speak(GRAMMAR, [...garbled, below(POINTS, random)], random);
}

/**
 * AReW's critiques, after its rules for FloDial. A probe is good if it tests a part for the first time. Notes are
 * good if they grow truer after such a probe, or stay as they were after any other.
 */
function critique(device: Device, reply: Reply): Critique[] {
  const { probed, notes: before } = device;
  const notes = notesOf(device, reply);
  const news = probed.length > 0 && isInformative(device, probed.at(-1)!, probed.slice(0, -1));
  const sound = news
    ? accuracy(device, notes) > accuracy(device, before)
    : notes.every((note, part) => note === before[part]);
  const selection = isInformative(device, reply[POINT], probed) ? 1 : -1;
  return [...PARTS.map((): Critique => (sound ? 1 : -1)), probed.length < PROBES ? selection : 0];
}

/** How far each note says that its part is broken. */
const BELIEVED_BROKEN = [0.5, 0, 1];

export const INQUIRY: Inquiry<Device> = {
  remember: (device, reply) => ({ ...device, notes: notesOf(device, reply) }),
  critique,
  blank: (device) => ({ ...device, blanked: true }),
  withExactBelief: (device) => ({ ...device, exact: true }),
  belief: ({ notes, truth }) =>
    PARTS.map((name, part) => ({
      name: `${name} broken`,
      believed: BELIEVED_BROKEN[notes[part]],
      truth: BELIEVED_BROKEN[truth[part]],
    })),
  closeness: (device) => accuracy(device, device.notes),
};
