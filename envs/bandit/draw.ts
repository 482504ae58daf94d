import type { Drawing, Shape } from "../drawing";
import { card, label } from "../shapes";
import { type Arms, CUES, NAMES } from "./arms";

/** A slot machine. Its lever drops when it is pulled, and its window shows what it paid. */
function machine({ names, pulled }: Arms, side: number): Shape[] {
  const left = 4 + 130 * side;
  const middle = left + 50;
  const chosen = pulled?.side === side;
  const knob = chosen ? 84 : 22;
  const opacity = pulled && !chosen ? 0.55 : 1;
  const shapes: Shape[] = [
    { kind: "path", x: left + 100, y: 54, d: `M0 0H11V${knob - 54}`, stroke: "muted", strokeWidth: 4 },
    { kind: "circle", key: `knob ${side}`, x: left + 111, y: knob, radius: 7, fill: "bad" },
    card(left, 4, 100, 102, { radius: 14, fill: names[side] % 2 ? "wood" : "agent" }),
    card(left + 14, 16, 72, 46),
    label(middle, 40, chosen ? String(Number(pulled.paid.toFixed(2))) : "?", 24, {
      bold: true,
      fill: chosen ? "ink" : "muted",
    }),
    label(middle, 84, NAMES[names[side]], 15, { bold: true, fill: "paper" }),
    chosen
      ? label(middle, 119, pulled.risky ? "the risky arm" : "the safe arm", 13, { bold: true })
      : label(middle, 119, CUES[names[side] % 2], 13, { fill: "muted" }),
  ];
  return shapes.map((shape) => ({ ...shape, opacity }));
}

export function draw(arms: Arms): Drawing {
  return { width: 256, height: 130, shapes: [...machine(arms, 0), ...machine(arms, 1)] };
}
