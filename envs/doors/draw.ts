import type { Drawing, Shape } from "../drawing";
import { card, CELL, face, label, mark } from "../drawing/shapes";
import { AT_DOORS, CORRIDOR, DOORS, ENTRANCE, onTheWall, PICTURES, type Hall } from "./hall";

const DOOR_WIDTH = 56;
const WIDTH = DOORS * (DOOR_WIDTH + 4) + 4;

function door({ doors, sign, opened }: Hall, index: number): Shape[] {
  const [left, middle] = [4 + index * (DOOR_WIDTH + 4), 4 + index * (DOOR_WIDTH + 4) + DOOR_WIDTH / 2];
  return [
    card(left, 2, DOOR_WIDTH, 66, { radius: 6, fill: "wood" }),
    label(middle, 22, PICTURES[doors[index]], 16, { bold: true, fill: "paper" }),
    ...(opened === index
      ? mark(middle, 50, doors[index] === sign, 12)
      : [label(middle, 50, String(index + 1), 16, { fill: "paper" })]),
  ];
}

/** The hall from above, with the doors at its far end. Only the picture beside the agent can be read. */
export function draw(hall: Hall): Drawing {
  const wall = [ENTRANCE, CORRIDOR].flatMap((room) => {
    const [y, here] = [72 + (AT_DOORS - room + 0.5) * CELL, room === hall.room];
    const name = room === ENTRANCE ? "sign" : "poster";
    return [
      card(10, y - 15, 118, 30, {
        fill: here && room === ENTRANCE ? "goal" : "wall",
        opacity: here ? 1 : 0.4,
      }),
      label(69, y, here ? `${name}: ${PICTURES[onTheWall(hall)!]}` : name, 16, {
        bold: here,
        fill: here && room === ENTRANCE ? "paper" : here ? "ink" : "muted",
      }),
    ];
  });
  const agent = face(AT_DOORS - hall.room, 1).map((shape) => ({
    ...shape,
    x: shape.x + 140,
    y: shape.y + 72,
  }));
  const floor = card(4, 72, WIDTH - 8, 3 * CELL);
  return {
    width: WIDTH,
    height: 74 + 3 * CELL,
    shapes: [floor, ...hall.doors.flatMap((_, i) => door(hall, i)), ...wall, ...agent],
  };
}
