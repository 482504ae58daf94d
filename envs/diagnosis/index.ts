import { range } from "../chance";
import type { Environment, EnvironmentDefinition, Observation } from "../contract";
import {
  accuracy,
  act,
  BOARDS,
  BROKEN,
  type Device,
  FINE,
  MODELS,
  NONE,
  NOTES,
  partRead,
  PARTS,
  POINTS,
  PROBES,
  readDevice,
  report,
  start,
  writeDevice,
} from "./device";
import { draw } from "./draw";
import { actions, check, GRAMMAR, INQUIRY, teach } from "./reasoning";

/** Only the last reading is shown. Whatever the agent does not write into its notes is lost. */
function observe(device: Device): Observation {
  const { models, notes, probed, truth } = device;
  const point = probed.at(-1);
  const part = partRead(device, point);
  const reading = point === undefined ? 0 : part === NONE ? 1 : 1 + 2 * part + truth[part];
  return [...models, ...notes, (point ?? NONE) + 1, reading, probed.length];
}

function lastReading(device: Device): string {
  const point = device.probed.at(-1);
  if (point === undefined) return "No point has been probed yet.";
  if (point === NONE) return `That was no test point. They are 1 to ${POINTS}.`;
  const part = partRead(device, point);
  return `Point ${point + 1}: ${part === NONE ? "no reading" : `the ${PARTS[part]} is ${NOTES[device.truth[part]]}`}.`;
}

function describe(device: Device): string {
  const { models, notes, probed, reported } = device;
  const left = PROBES - probed.length;
  const ending = `The report is ${accuracy(device, notes) === 1 ? "right" : "wrong"}. ${writeDevice(device).split("\n")[1]}.`;
  return [
    `A dehumidifier with ${BOARDS.map((name, side) => `${name} board ${MODELS[models[side]]}`).join(" and ")}.`,
    `Notes: ${PARTS.map((name, part) => `${name} ${NOTES[notes[part]]}`).join(", ")}.`,
    reported
      ? ending
      : `${lastReading(device)} ${left > 0 ? `Probes left: ${left}.` : "Now report the broken parts."}`,
  ].join("\n");
}

function choices({ probed }: Device): string[] {
  if (probed.length < PROBES) return GRAMMAR.at(-1)!.tokens.map(({ text }) => text);
  return range(2 ** PARTS.length)
    .map((faults) => report(PARTS.map((_, part) => ((faults >> part) & 1 ? BROKEN : FINE))))
    .sort((first, second) => first.split(",").length - second.split(",").length);
}

const environment: Environment<Device> = {
  horizon: { turns: PROBES + 1, actionsPerTurn: 1, actions: PROBES + 1 },
  fields: [
    ...BOARDS.map((name) => ({ name: `${name} board`, size: MODELS.length })),
    ...PARTS.map((name) => ({ name: `${name} note`, size: NOTES.length })),
    { name: "last point", size: POINTS + 1 },
    { name: "last reading", size: 2 + 2 * PARTS.length },
    { name: "probes used", size: PROBES + 1 },
  ],
  grammar: GRAMMAR,
  start,
  observe,
  actions,
  act,
  check,
  teach,
  describe,
  draw,
  choices,
  editor: {
    hint: 'The models of the two boards (A to D) and the broken parts, such as "Boards: A, C" and "Broken: pump, fan".',
    write: writeDevice,
    read: readDevice,
  },
  inquiry: INQUIRY,
};

export const diagnosis = {
  version: 1,
  title: "Fault diagnosis",
  noun: "device",
  summary:
    "Find a device's broken parts with four probes, such as probe[5], and then name them, as in report[pump, fan]. Only four of its twelve test points are wired to a part, and which four depends on the boards' models.",
  settings: {},
  warmStartSteps: 600,
  create: (): Environment<Device> => environment,
} satisfies EnvironmentDefinition;
