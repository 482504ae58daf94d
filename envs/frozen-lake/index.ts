import { range } from "../chance";
import type { Environment, EnvironmentDefinition } from "../contract";
import type { Drawing, Shape } from "../drawing";
import type { SettingTable, ValuesOf } from "../settings";
import { CELL, centreOf, face, tile } from "../drawing/shapes";
import {
  CELLS,
  isHole,
  type Lake,
  MAX_MOVES,
  MOVES,
  PALETTE,
  readLake,
  SIDE,
  start,
  startOutOfReach,
  step,
  writeLake,
} from "./lake";
import { actions, check, CLAIM_RULE, GRAMMAR, isBlocked, teach } from "./reasoning";

const ROWS = range(SIDE);

const settings = {
  "frozenLake.slip": {
    type: "number",
    default: 0.02,
    min: 0,
    max: 1,
    paper: 0.02,
    label: "Slip",
    help: "The chance that a move goes sideways instead. The more it slips, the more of the reward is luck.",
    live: true,
    upstream: "1 − success_rate",
  },
} as const satisfies SettingTable;

function scenery(lake: Lake, cell: number): Shape[] {
  const centre = centreOf(cell, SIDE);
  if (isHole(lake, cell)) {
    return [
      {
        kind: "path",
        ...centre,
        d: "M-15 -5L-9 -14L1 -12L10 -15L16 -4L13 4L14 12L3 16L-5 13L-14 12L-13 3Z",
        fill: "wall",
      },
    ];
  }
  if (cell !== lake.goal) {
    return [
      {
        kind: "path",
        ...centre,
        d: "M-12 -4l8 -8M-11 2l5 -5",
        stroke: "paper",
        strokeWidth: 1.5,
        opacity: 0.6,
      },
    ];
  }
  return [
    { kind: "path", ...centre, d: "M-7 -14L14 -6L-7 2Z", fill: "goal" },
    { kind: "path", ...centre, d: "M-7 -14V14M-12 14H-2", stroke: "ink", strokeWidth: 2.2 },
  ];
}

function draw(lake: Lake): Drawing {
  const mood = lake.player === lake.goal ? "good" : isHole(lake, lake.player) ? "bad" : "agent";
  const ground = CELLS.flatMap((cell) => [tile(cell, SIDE, "ice"), ...scenery(lake, cell)]);
  return { width: SIDE * CELL, height: SIDE * CELL, shapes: [...ground, ...face(lake.player, SIDE, mood)] };
}

function create(values: ValuesOf<typeof settings>): Environment<Lake> {
  return {
    horizon: { turns: 3, actionsPerTurn: 2, actions: MAX_MOVES },
    fields: [...ROWS.map((row) => `row ${row + 1}`), "goal", "player"].map((name) => ({ name, size: 16 })),
    grammar: GRAMMAR,
    actionNames: MOVES,
    start,
    startOutOfReach,
    observe: ({ holes, goal, player }) => [...ROWS.map((row) => (holes >> (SIDE * row)) & 15), goal, player],
    actions,
    act: (lake, action, random) => step(lake, action, values["frozenLake.slip"], random),
    check,
    isBlocked,
    claimRule: CLAIM_RULE,
    teach,
    describe: writeLake,
    draw,
    editor: {
      hint: "A 4 × 4 lake of ice (_) and holes (O), with one goal (G) and the player (P).",
      palette: PALETTE,
      write: writeLake,
      read: readLake,
    },
  };
}

export const frozenLake = {
  version: 1,
  title: "FrozenLake",
  noun: "lake",
  summary:
    "Reach the flag in three turns of up to two moves, without falling into a hole. A move may slip sideways.",
  settings,
  warmStartSteps: 1000,
  create,
} satisfies EnvironmentDefinition<typeof settings>;
