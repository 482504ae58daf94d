// A report on rollouts in words, for the terminal and the page.
import { percent } from "../diagnosis/words";
import type { RolloutKey, RolloutReport, RolloutStep, RolloutValues, Template } from "./report";

const SHOWN_ROWS = 8;

const twoPlaces = (value: number): string => value.toFixed(2);

export function stepsOf({ step, pooledFrom }: Pick<RolloutStep, "step" | "pooledFrom">): string {
  return pooledFrom === undefined ? String(step) : `${pooledFrom}–${step}`;
}

interface Figure {
  readonly key: RolloutKey;
  readonly heading: string;
  /** Asked only of values that have the key. */
  text(values: Required<RolloutValues>): string;
}

/** What is shown of a step, in the terminal's table and in the page. */
export const FIGURES: readonly Figure[] = [
  {
    key: "text/match",
    heading: "match (95% interval)",
    text: (values) =>
      `${twoPlaces(values["text/match"])} (${twoPlaces(values["text/match_low"])} to ${twoPlaces(values["text/match_high"])})`,
  },
  { key: "text/within", heading: "alike within", text: (values) => twoPlaces(values["text/within"]) },
  { key: "text/across", heading: "alike across", text: (values) => twoPlaces(values["text/across"]) },
  {
    key: "model/mi",
    heading: "model's MI",
    text: (values) => `${twoPlaces(values["model/mi"])} of ${twoPlaces(values["model/mi_ceiling"])}`,
  },
  { key: "model/retrieval", heading: "retrieval", text: (values) => twoPlaces(values["model/retrieval"]) },
  {
    key: "groups/tied_share",
    heading: "tied groups",
    text: (values) => percent(values["groups/tied_share"]),
  },
  {
    key: "groups/would_keep",
    heading: "filter would keep",
    text: (values) => `${values["groups/would_keep"]} of ${values["groups/count"]}`,
  },
];

function table(steps: readonly RolloutStep[]): string[] {
  const figures = FIGURES.map(({ key, heading, text }) => [
    heading,
    ...steps.map(({ values }) => (key in values ? text(values as Required<RolloutValues>) : "")),
  ]);
  const columns = [["step", ...steps.map(stepsOf)], ...figures]
    .filter((cells) => cells.slice(1).some(Boolean))
    .map((cells) => cells.map((cell) => cell.padStart(Math.max(...cells.map(({ length }) => length)))));
  return columns[0].map((_, row) => `  ${columns.map((cells) => cells[row]).join("  ")}`.trimEnd());
}

function templateLine({ text, prompts, replies }: Template): string {
  const shares = `${percent(prompts).padStart(4)} of prompts, ${percent(replies).padStart(4)} of replies`;
  return `  ${shares}  ${text === "" ? "no reasoning at all" : JSON.stringify(text)}`;
}

function templateLines(step: RolloutStep): string[] {
  const where = `step${step.pooledFrom === undefined ? "" : "s"} ${stepsOf(step)}`;
  if (!step.templates?.length) return [`No phrase recurs under several prompts at ${where}.`];
  return [`The commonest templates at ${where}:`, ...step.templates.map(templateLine)];
}

/** Those that the table has a row for, evenly spaced from the first to the last. */
export function shownAmong<Step>(steps: readonly Step[]): Step[] {
  const at = (n: number): number => Math.round((n * (steps.length - 1)) / (SHOWN_ROWS - 1));
  return [...new Set(Array.from({ length: SHOWN_ROWS }, (_, n) => steps[at(n)]))];
}

/** A few steps from the first to the last as a table, and the templates at both ends. */
export function describeRollouts({ steps, replies }: RolloutReport): string[] {
  const measured = steps.filter(({ templates }) => templates);
  const hasMatch = measured.some(({ values }) => "text/match" in values);
  return [
    `Does the reasoning depend on the prompt? An estimate from the text of ${replies.toLocaleString("en")} ${replies === 1 ? "reply" : "replies"}:`,
    ...table(shownAmong(measured)),
    ...(hasMatch
      ? [
          "  Match is how often a reasoning is closer to its own prompt's replies than to another's; chance is 0.5.",
        ]
      : []),
    "  Within and across are the similarity of replies to one prompt and to different prompts; 1 means copies.",
    ...(measured.some(({ values }) => "model/mi" in values)
      ? [
          "  MI, in nats, and retrieval are measured under the given model, on a sample of each step's replies.",
        ]
      : []),
    ...[...new Set([measured[0], measured.at(-1)!])].flatMap(templateLines),
  ];
}
