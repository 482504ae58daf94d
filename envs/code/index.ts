import type { Environment, EnvironmentDefinition } from "../contract";
import type { Drawing, Shape } from "../drawing";
import { card, clipped, emptySlot, label, mark } from "../drawing/shapes";
import { VOCABULARY } from "./language";
import { actions, check, GRAMMAR, teach } from "./reasoning";
import {
  act,
  COUNTS,
  FILTERS,
  FOLDS,
  MAPS,
  PICKS,
  start,
  startOutOfReach,
  statementLines,
  type Task,
} from "./tasks";

function example({ tests: [{ input, output }] }: Task): string {
  return `[${input.join(", ")}] → ${output}`;
}

function describe(task: Task): string {
  const lines = [`${statementLines(task.statement).join(" ")}.`, `Example: ${example(task)}`];
  if (!task.submitted) return [...lines, `Steps, joined by |: ${VOCABULARY}`].join("\n");
  const { program, passed, error } = task.submitted;
  return [
    ...lines,
    program,
    error || `${passed.filter(Boolean).length} of ${passed.length} tests pass.`,
  ].join("\n");
}

function drawProgram({ submitted }: Task): Shape[] {
  if (!submitted) return emptySlot(2, 70, 296, 30, "write a program");
  const text = clipped(submitted.error || submitted.program, 43);
  const size = text.length > 36 ? 11 : 13;
  return [card(2, 70, 296, 30, { fill: "ink" }), label(150, 85, text, size, { mono: true, fill: "floor" })];
}

function drawTests({ tests, submitted }: Task): Shape[] {
  return tests.flatMap((_, index): Shape[] => {
    const x = 118 + 26 * index;
    if (submitted) return mark(x, 118, submitted.passed[index]);
    return [{ kind: "circle", x, y: 118, radius: 9, stroke: "muted", strokeWidth: 1.5, opacity: 0.6 }];
  });
}

function draw(task: Task): Drawing {
  const shapes = [
    card(0, 0, 300, 44),
    ...statementLines(task.statement).map((line, index) =>
      label(150, 13 + 18 * index, line, 14, { bold: true }),
    ),
    label(150, 57, example(task), 10.5, { fill: "muted" }),
    ...drawProgram(task),
    label(98, 118, "Tests", 13, { anchor: "end", fill: "muted" }),
    ...drawTests(task),
  ];
  return { width: 300, height: 132, shapes };
}

const environment: Environment<Task> = {
  horizon: { turns: 1, actionsPerTurn: 1, actions: 1 },
  fields: [
    { name: "which numbers", size: FILTERS.length },
    { name: "which end", size: PICKS.length },
    { name: "how many", size: COUNTS.length },
    { name: "of each", size: MAPS.length },
    { name: "result", size: FOLDS.length },
  ],
  grammar: GRAMMAR,
  start,
  startOutOfReach,
  observe: ({ statement: { filter, pick, count, map, fold } }) => [filter, pick, count, map, fold],
  actions,
  act,
  check,
  teach,
  describe,
  draw,
};

export const code = {
  version: 1,
  title: "Code",
  noun: "task",
  summary: `Write a pipeline, such as "even | sort | last 2 | sum", that passes five tests. Its steps are ${VOCABULARY}.`,
  settings: {},
  warmStartSteps: 1000,
  create: (): Environment<Task> => environment,
} satisfies EnvironmentDefinition;
