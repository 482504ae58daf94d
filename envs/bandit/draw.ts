import type { Drawing, Shape, Tone } from "../drawing";
import { card, clipped, label } from "../drawing/shapes";
import { type Arms, CUES, offered } from "./arms";

interface Machine {
  readonly name: string;
  readonly fill: Tone;
  readonly caption: string;
}

interface Pull {
  readonly side: number;
  readonly paid: number;
  readonly caption: string;
}

/** A slot machine. Its lever drops when it is pulled, and its window shows what it paid. */
function machine({ name, fill, caption }: Machine, side: number, pulled?: Pull): Shape[] {
  const left = 4 + 130 * side;
  const middle = left + 50;
  const chosen = pulled?.side === side;
  const knob = chosen ? 84 : 22;
  const opacity = pulled && !chosen ? 0.55 : 1;
  const paid = chosen ? String(Number(pulled.paid.toFixed(2))) : "?";
  const shown = clipped(name, 16);
  const shapes: Shape[] = [
    { kind: "path", x: left + 100, y: 54, d: `M0 0H11V${knob - 54}`, stroke: "muted", strokeWidth: 4 },
    { kind: "circle", key: `knob ${side}`, x: left + 111, y: knob, radius: 7, fill: "bad" },
    card(left, 4, 100, 102, { radius: 14, fill }),
    card(left + 14, 16, 72, 46),
    label(middle, 40, paid, Math.min(24, 104 / paid.length), { bold: true, fill: chosen ? "ink" : "muted" }),
    label(middle, 84, shown, Math.min(15, 165 / shown.length), { bold: true, fill: "paper" }),
    chosen
      ? label(middle, 119, pulled.caption, 13, { bold: true })
      : label(middle, 119, caption, 13, { fill: "muted" }),
  ];
  return shapes.map((shape) => ({ ...shape, opacity }));
}

export function drawMachines(machines: readonly Machine[], pulled?: Pull): Drawing {
  return { width: 256, height: 130, shapes: machines.flatMap((one, side) => machine(one, side, pulled)) };
}

export function draw(arms: Arms): Drawing {
  const { names, pulled } = arms;
  return drawMachines(
    names.map((name, side) => ({
      name: offered(arms)[side],
      fill: name % 2 ? "wood" : "agent",
      caption: CUES[name % 2],
    })),
    pulled && { ...pulled, caption: pulled.risky ? "the risky arm" : "the safe arm" },
  );
}
