import { range } from "../chance";
import type { Drawing, Shape, Tone } from "../drawing";
import { capitalised } from "../phrases/grammar";
import { card, label, mark } from "../drawing/shapes";
import {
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
  UNSURE,
} from "./device";

const POINT_Y = 35;
const PART_TOP = 72;

const pointX = (point: number): number => 17 + 22.4 * point + (point < POINTS / 2 ? 0 : 15.6);
const partX = (part: number): number => 38 + 70 * part + (part < 2 ? 0 : 10);
const toneOf = (condition: number): Tone => (condition === BROKEN ? "bad" : "good");

/** Line drawings about (0, 0): an impeller in its housing, a valve, three blades and a heating coil. */
const ICONS = [
  "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0M0-8H11M-3-4L4 0L-3 4Z",
  "M-10-3V8L10-3V8ZM0 2V-7M-5-7H5",
  "M0 1C-8-11 8-11 0 1C14 0 6 14 0 1C-6 14-14 0 0 1",
  "M-11 8H11M-6 4q-4-3 0-6t0-7M0 4q-4-3 0-6t0-7M6 4q-4-3 0-6t0-7",
];

function board({ models }: Device, side: number): Shape[] {
  const left = 2 + 150 * side;
  return [
    card(left, 2, 142, 48, { fill: side ? "floor" : "ice", stroke: "wall", strokeWidth: 1 }),
    label(left + 71, 14, `${capitalised(BOARDS[side])} board ${MODELS[models[side]]}`, 12, { bold: true }),
  ];
}

/** A test point. Once probed, it goes grey or shows the wire to its part, in the colour of the reading. */
function testPoint(device: Device, point: number): Shape[] {
  const x = pointX(point);
  const number = (fill: Tone): Shape => label(x, POINT_Y, String(point + 1), 10, { fill, bold: true });
  const disc = { kind: "circle", x, y: POINT_Y, radius: 9 } as const;
  if (!device.probed.includes(point)) return [{ ...disc, stroke: "wood", strokeWidth: 1.6 }, number("ink")];
  const part = partRead(device, point);
  if (part === NONE) return [{ ...disc, fill: "wall" }, number("ink")];
  const tone = toneOf(device.truth[part]);
  const [across, down] = [partX(part) - x, PART_TOP - POINT_Y];
  const d = `M0 9C0 ${down - 6} ${across} 18 ${across} ${down}`;
  return [
    { kind: "path", x, y: POINT_Y, d, stroke: tone, strokeWidth: 2.2 },
    { ...disc, fill: tone },
    number("paper"),
  ];
}

/** A part, with the agent's note on it. A report is marked right or wrong, part by part. */
function partCard({ notes, truth, reported }: Device, part: number): Shape[] {
  const x = partX(part);
  const note = notes[part];
  const fill = note === UNSURE ? "muted" : toneOf(note);
  return [
    card(x - 33, PART_TOP, 66, 58, {
      stroke: note === UNSURE ? "wall" : fill,
      strokeWidth: note === FINE ? 1.4 : 1.8,
    }),
    { kind: "path", x, y: PART_TOP + 15, d: ICONS[part], stroke: "agent", strokeWidth: 1.7 },
    label(x, PART_TOP + 35, capitalised(PARTS[part]), 12, { bold: true }),
    label(x, PART_TOP + 48, NOTES[note], 11, { fill, bold: note !== UNSURE }),
    ...(reported ? mark(x + 23, PART_TOP + 10, note === truth[part], 7) : []),
  ];
}

export function draw(device: Device): Drawing {
  const shapes = [
    ...BOARDS.flatMap((_, side) => board(device, side)),
    ...PARTS.flatMap((_, part) => partCard(device, part)),
    ...range(POINTS).flatMap((point) => testPoint(device, point)),
  ];
  const last = device.probed.at(-1) ?? NONE;
  if (last !== NONE && !device.reported)
    shapes.push({
      kind: "circle",
      key: "probe",
      x: pointX(last),
      y: POINT_Y,
      radius: 11.5,
      stroke: "agent",
      strokeWidth: 2,
    });
  return { width: 296, height: 132, shapes };
}
