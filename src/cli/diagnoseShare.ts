// What `diagnose` writes and sends beside its report: a figure, a page, TensorBoard's events, and a webhook.
import { mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import { isOurs } from "../analysis/diagnosis/metrics";
import { drawnOf, isLogFigure, logFigure } from "../analysis/logs/figure";
import { eventOpening, scalarsEvent } from "../analysis/logs/formats/events";
import { isLogPage, logPage } from "../analysis/logs/html";
import type { RunReport } from "../analysis/logs/report";
import type { LoggedRun } from "../analysis/logs/run";
import { otherWork, takeOutputs } from "../node/outputs";
import { onFile, writeWhole } from "../node/write";
import { InputError } from "../config/errors";
import { headOf } from "./diagnoseFiles";

export interface ShareFlags {
  readonly figure?: string;
  readonly html?: string;
  readonly tensorboard?: string;
  readonly force?: boolean;
}

const DRAWINGS = [
  { option: "figure", draw: logFigure, isOwn: isLogFigure },
  { option: "html", draw: logPage, isOwn: isLogPage },
] as const;
const DRAWN_RUNS = 50;
/** It sorts before the trainer's own, since some readers follow only the last file of a folder. */
const EVENTS = "events.out.tfevents.0.collapse-lab";
const EVENTS_AT_ONCE = 1000;
const HOOK_MS = 5000;

/** Writes a run's steps after `written`, or begins the file. TensorBoard follows a file only as it is appended to. */
async function writeEvents(
  path: string,
  run: LoggedRun,
  written: number | undefined,
  until: number,
): Promise<void> {
  const ours = [...run.keys.entries()].filter(([, key]) => isOurs(key));
  const file = await open(path, written === undefined ? "w" : "a");
  try {
    const records = written === undefined ? [eventOpening()] : [];
    for (const { step, values } of run.rows()) {
      if (step <= (written ?? -1) || step > until) continue;
      const scalars = ours.filter(([place]) => Number.isFinite(values[place]));
      records.push(
        scalarsEvent(
          step,
          scalars.map(([place, key]) => [`collapse-lab/${key}`, values[place]]),
        ),
      );
      if (records.length === EVENTS_AT_ONCE) await file.appendFile(Buffer.concat(records.splice(0)));
    }
    await file.appendFile(Buffer.concat(records));
  } finally {
    await file.close();
  }
}

export type Share = (
  runs: readonly LoggedRun[],
  reports: readonly RunReport[],
  growing?: boolean,
) => Promise<void>;

/** Finds out before any reading that the outputs can be written, and replace nothing but earlier ones of their kind. */
export async function takeShares(
  flags: ShareFlags,
  logs: readonly string[],
  models: readonly (string | undefined)[],
): Promise<Share> {
  const drawings = DRAWINGS.flatMap((one) => {
    const path = flags[one.option];
    return path === undefined ? [] : { ...one, flag: `--${one.option}`, path };
  });
  const held = await Promise.all(drawings.map(({ path }) => headOf(path)));
  const other = drawings.find(({ isOwn }, at) => held[at] !== "" && !isOwn(held[at]));
  const folders =
    flags.tensorboard === undefined
      ? []
      : [{ flag: "--tensorboard", path: flags.tensorboard, entries: /\.collapse-lab$/ }];
  // An earlier figure may lie in the run's folder, and a file that is new can be none of the logs.
  const { paths } = await takeOutputs([...drawings, ...folders], [...(other ? logs : []), ...models]);
  if (other && !flags.force) throw otherWork(other, "another file");
  /** By event file, the last step in it. */
  const written = new Map<string, number>();

  return async (runs, reports, growing) => {
    if (drawings.length > 0 && runs.length > DRAWN_RUNS && !growing)
      console.error(`warning: Only the first ${DRAWN_RUNS} runs are drawn.`);
    const drawn =
      drawings.length > 0 ? runs.slice(0, DRAWN_RUNS).map((run, at) => drawnOf(run, reports[at])) : [];
    for (const [at, { draw }] of drawings.entries()) await writeWhole(paths[at], draw(drawn));
    for (const [at, run] of folders.length > 0 ? runs.entries() : []) {
      const inner = runs.length > 1 ? `${at + 1}-${run.name.replace(/[^\w-]+/g, "_").slice(0, 80)}` : "";
      const folder = join(paths.at(-1)!, inner);
      // More may yet be logged of the last step.
      const until = (reports[at].span?.last ?? 0) - Number(growing ?? false);
      const before = written.get(folder);
      await onFile("write to", folder, async () => {
        await mkdir(folder, { recursive: true });
        await writeEvents(
          join(folder, EVENTS),
          run,
          before !== undefined && before <= until ? before : undefined,
          until,
        );
      });
      written.set(folder, until);
    }
  };
}

export function parseHook(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new InputError("--webhook takes an address that begins with https:// or http://.");
}

/** Posts a message as Slack takes it. A failure is only warned of, and without the address, which is a secret. */
export async function post(hook: URL, message: string): Promise<void> {
  const text = message.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const failure = await fetch(hook, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ text }),
    signal: AbortSignal.timeout(HOOK_MS),
  }).then(
    async ({ ok, status, body }) => (await body?.cancel(), ok ? undefined : `answered with status ${status}`),
    () => "could not be reached",
  );
  if (failure) console.error(`warning: The webhook ${failure}.`);
}
