import { range } from "../chance";
import { BLANK, type Environment, type EnvironmentDefinition, type Outcome } from "../contract";
import { draw } from "./draw";
import { ACTIONS, AT_DOORS, DOORS, drawHall, onTheWall, PICTURES, ROOMS, type Hall } from "./hall";
import { actions, check, GRAMMAR, teach } from "./reasoning";

/** A door that is out of reach, or a step past the end of the hall, wastes the turn. */
function act(hall: Hall, action: string): Outcome<Hall> {
  const opened = ACTIONS.indexOf(action) - 1;
  if (opened >= 0 && hall.room === AT_DOORS) {
    const right = hall.doors[opened] === hall.sign;
    return { state: { ...hall, opened }, reward: Number(right), status: right ? "solved" : "failed" };
  }
  const room = action === ACTIONS[0] ? Math.min(hall.room + 1, AT_DOORS) : hall.room;
  return { state: { ...hall, room }, reward: 0, status: "ongoing" };
}

function describe(hall: Hall): string {
  const picture = PICTURES[onTheWall(hall) ?? 0];
  const where = [
    `You are at the entrance. The sign shows the ${picture}.`,
    `You are in the corridor. A poster shows the ${picture}.`,
    "You are at the doors.",
  ][hall.room];
  return `${where}\nThe doors show: ${hall.doors.map((door) => PICTURES[door]).join(", ")}.`;
}

const ENVIRONMENT: Environment<Hall> = {
  horizon: { turns: ROOMS.length, actionsPerTurn: 1, actions: ROOMS.length },
  fields: [
    { name: "room", size: ROOMS.length, values: ROOMS },
    { name: "on the wall", size: PICTURES.length, values: PICTURES },
    ...range(DOORS).map((door) => ({ name: `door ${door + 1}`, size: PICTURES.length, values: PICTURES })),
  ],
  grammar: GRAMMAR,
  actionNames: ACTIONS,
  start: drawHall,
  observe: (hall) => [hall.room, onTheWall(hall) ?? BLANK, ...hall.doors],
  actions,
  act,
  check,
  teach,
  describe,
  draw,
};

export const doors = {
  version: 1,
  title: "Doors",
  noun: "hall",
  summary:
    "Read the sign at the entrance, walk past a poster, and open the door that has the sign's picture. By then the sign is two turns behind.",
  settings: {},
  warmStartSteps: 300,
  create: (): Environment<Hall> => ENVIRONMENT,
} satisfies EnvironmentDefinition;
