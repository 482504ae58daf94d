// A report as one page that needs nothing else. It has no script, and all of a run's text is escaped.
import { element, text } from "../figure/svg";
import { figuresOf, stepsOf } from "../rollouts/describe";
import type { Excerpt, RolloutReport } from "../rollouts/report";
import { compared, curvesFigure, sharingAxes, type Drawn } from "./figure";
import { describeSpan, groundsOf, type RunReport } from "./report";

const OPENING =
  '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="collapse-lab diagnose">';
const STYLE = `body{max-width:60rem;margin:2rem auto;padding:0 1rem;font:1rem/1.45 system-ui,sans-serif;overflow-wrap:anywhere}
svg{max-width:100%;height:auto}h2{font-size:1.25rem}article{margin:.5rem 0;padding:0 .75rem;border:1px solid #ccc;font-size:.875rem}
.sides{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(20rem,100%),1fr));gap:1rem}
pre,article li{white-space:pre-wrap}pre{max-height:10rem;overflow:auto;background:#f3f3f3}
.shared{background:#fdf0c2}.own{background:#d9f2e1;text-decoration:underline}`;
const SHOWN_PROMPTS = 3;

/** An element of text, which keeps its line breaks. */
function tag(name: string, content: string, className?: string): string {
  return element(
    name,
    { class: className },
    content
      .split("\n")
      .map((line) => text(line, {}, "span"))
      .join("\n"),
  );
}

function list(items: readonly string[]): string {
  return items.length > 0 ? element("ul", {}, ...items.map((item) => tag("li", item))) : "";
}

function side({ steps }: RolloutReport, { step, groups }: Excerpt): string {
  const measured = steps.find((one) => one.step === step)!;
  const prompts = groups.slice(0, SHOWN_PROMPTS).map(({ prompt, replies }) => {
    const items = replies.map(({ spans }) =>
      spans.length > 0
        ? element("li", {}, ...spans.map((span) => tag("span", span.text, span.wording)))
        : tag("li", "No reasoning at all"),
    );
    return element("article", {}, tag("pre", prompt), element("ol", {}, ...items));
  });
  const figures = figuresOf([measured]).map(({ heading, cells }) => `${heading}: ${cells[0]}`);
  return element("div", {}, tag("h4", `Step ${stepsOf(measured)}`), list(figures), ...prompts);
}

function replies(rollouts: RolloutReport): string[] {
  const ends = new Set([rollouts.excerpts[0], rollouts.excerpts.at(-1)!]);
  return [
    tag("h3", "Early and late replies"),
    tag(
      "p",
      "Wording that other prompts' replies have too is yellow, and a prompt's own is underlined in green.",
    ),
    element("div", { class: "sides" }, ...[...ends].map((excerpt) => side(rollouts, excerpt))),
    list(rollouts.notes),
  ];
}

function details(report: RunReport): string[] {
  const findings = report.findings.flatMap(({ title, step, evidence, remedies }, index) => [
    tag("h3", `${index + 1}. ${title}, from step ${step}`),
    tag("p", evidence),
    list(remedies.map(({ action, setting }) => (setting ? `${action} [${setting}]` : action))),
  ]);
  return [
    ...findings,
    report.diagnosis === "unknown" ? "" : tag("h3", `In the lab's terms: ${report.title}`),
    list([...groundsOf(report), ...report.remarks, ...report.caveats]),
    ...(report.text ? replies(report.text) : []),
  ];
}

export function logPage(runs: readonly Drawn[]): string {
  const sections = sharingAxes(runs).flatMap((together) => [
    ...together.flatMap(({ report }) => [
      tag("h2", `${report.name}: ${report.summary}`),
      tag("p", describeSpan(report)),
    ]),
    list(compared(together).sentences),
    curvesFigure(together),
    ...together.flatMap(({ report }) => [
      together.length > 1 ? tag("h2", report.name) : "",
      ...details(report),
    ]),
  ]);
  return [
    OPENING,
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    text(`Diagnosis of ${runs[0].report.name}`, {}, "title"),
    `<style>${STYLE}</style></head><body><h1>Diagnosis</h1>`,
    ...sections,
    "</body></html>\n",
  ].join("\n");
}

export function isLogPage(head: string): boolean {
  return head.startsWith(OPENING);
}
