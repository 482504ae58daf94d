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
  readonly meaning: string;
  /** Asked only of values that have the key. By default, its value to two places. */
  text?(values: Required<RolloutValues>): string;
}

/** What is shown of a step, in the terminal's table and in the page. */
const FIGURES: readonly Figure[] = [
  {
    key: "text/match",
    heading: "match (95% interval)",
    meaning: "How often a reasoning is closer to its own prompt's replies than to another's; chance is 0.5.",
    text: (values) =>
      `${twoPlaces(values["text/match"])} (${twoPlaces(values["text/match_low"])} to ${twoPlaces(values["text/match_high"])})`,
  },
  {
    key: "text/within",
    heading: "alike within",
    meaning: "The similarity of replies to one prompt; 1 means copies.",
  },
  {
    key: "text/across",
    heading: "alike across",
    meaning: "The same for different prompts; 1 means one template.",
  },
  {
    key: "model/mi",
    heading: "model's MI",
    meaning:
      "What a reasoning says about its prompt, in nats, measured under the given model on a sample of the replies.",
    text: (values) => `${twoPlaces(values["model/mi"])} of ${twoPlaces(values["model/mi_ceiling"])}`,
  },
  { key: "model/retrieval", heading: "retrieval", meaning: "How often that model finds the right prompt." },
  {
    key: "groups/tied_share",
    heading: "tied groups",
    meaning: "The share of groups in which every reply got the same reward.",
    text: (values) => percent(values["groups/tied_share"]),
  },
  {
    key: "groups/would_keep",
    heading: "filter would keep",
    meaning: "How many groups RAGEN-2's reward-variance filter would train on, at top-p 0.9.",
    text: (values) => `${values["groups/would_keep"]} of ${values["groups/count"]}`,
  },
];

/** The figures that any of these steps has, each with its text at every one of them. */
export function figuresOf(steps: readonly RolloutStep[]): (Figure & { readonly cells: string[] })[] {
  return FIGURES.map((figure) => {
    const { key, text = (values) => twoPlaces(values[key]) } = figure;
    const cells = steps.map(({ values }) => (key in values ? text(values as Required<RolloutValues>) : ""));
    return { ...figure, cells };
  }).filter(({ cells }) => cells.some(Boolean));
}

function table(steps: readonly RolloutStep[]): string[] {
  const figures = figuresOf(steps);
  const columns = [
    ["step", ...steps.map(stepsOf)],
    ...figures.map(({ heading, cells }) => [heading, ...cells]),
  ].map((cells) => cells.map((cell) => cell.padStart(Math.max(...cells.map(({ length }) => length)))));
  return [
    ...columns[0].map((_, row) => `  ${columns.map((cells) => cells[row]).join("  ")}`.trimEnd()),
    ...figures.map(({ heading, meaning }) => `  ${heading}: ${meaning}`),
  ];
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

/** Evenly spaced from the first to the last. By default, those that the table has a row for. */
export function shownAmong<Step>(steps: readonly Step[], count = SHOWN_ROWS): Step[] {
  const at = (n: number): number => Math.round((n * (steps.length - 1)) / (count - 1));
  return [...new Set(Array.from({ length: count }, (_, n) => steps[at(n)]))];
}

/** A few steps from the first to the last as a table, and the templates at both ends. */
export function describeRollouts({ steps, replies }: RolloutReport): string[] {
  const measured = steps.filter(({ templates }) => templates);
  return [
    `Does the reasoning depend on the prompt? An estimate from the text of ${replies.toLocaleString("en")} ${replies === 1 ? "reply" : "replies"}:`,
    ...table(shownAmong(measured)),
    ...[...new Set([measured[0], measured.at(-1)!])].flatMap(templateLines),
  ];
}
