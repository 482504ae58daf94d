import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { Option, type Command } from "commander";
import { ADVICE, type AdvisedFinding } from "../analysis/logs/advice";
import { Alarms } from "../analysis/logs/alarms";
import { curvesOf } from "../analysis/logs/curves";
import { comparisonOf, figureAmong } from "../analysis/logs/figure";
import { describeSkipped, printable } from "../analysis/logs/file";
import { readLog, UnmatchedError, type Log, type ReadOptions } from "../analysis/logs/folder";
import { parseMapping } from "../analysis/logs/keys";
import { WATCHED, type Watched } from "../analysis/logs/messages";
import { reportOn, type RunReport } from "../analysis/logs/report";
import type { Mapping } from "../analysis/read/cells";
import type { Source } from "../analysis/read/input";
import { FORCE_HELP } from "../node/outputs";
import { InputError, quote } from "../config/errors";
import { sourcesAt } from "./diagnoseFiles";
import { withModel } from "./diagnoseModel";
import { asAlarm, asJson, asReport, MAP_HINT } from "./diagnoseOutput";
import { parseHook, post, takeShares, type Share, type ShareFlags } from "./diagnoseShare";
import { follow } from "./diagnoseWatch";
import type { ModelFlags } from "./modelFlags";
import { DEFAULT_PORT, servePage } from "./serve";
import { collect } from "./spec";

interface Options extends ModelFlags, ShareFlags {
  readonly json?: boolean;
  readonly map?: string[];
  readonly baseline?: string;
  readonly watch?: boolean;
  readonly failOn?: string[];
  readonly webhook?: string;
  readonly serve?: boolean;
  readonly port: string;
}

/** What is done with the runs, whether they are read once or followed. */
interface Plan {
  readonly mapping: Mapping;
  readonly share: Share;
  readonly json?: boolean;
  readonly hook?: URL;
  fails(finding: AdvisedFinding): boolean;
  /** Adds the baseline, which raises no alarm, as the last run. */
  withBaseline(log: Log): Log;
}

/** How the paths of the two examples begin, from the bundle in `dist`. */
const EXAMPLES = fileURLToPath(new URL("../examples/logs/lm-", import.meta.url));
const FAILED = 3;
/** A job writes such files for as long as it runs, and a watch does not speak of each. */
const USUAL_SKIP = /^(By its name|It is empty|It is one JSON|It has no step|No rollout)/;
/** Progress is shown once reading has taken this long. */
const PATIENCE_MS = 500;

/** Rewrites one line of the terminal, or prints each quarter where stderr is none. */
function progressLine(): { show(share: number): void; clear(): void } {
  const { stderr } = process;
  const began = performance.now();
  const grain = stderr.isTTY ? 1 : 25;
  let shown = 0;
  return {
    show(share) {
      const percent = grain * Math.floor((100 * share) / grain);
      if (percent <= shown || performance.now() - began < (stderr.isTTY ? 1 : 4) * PATIENCE_MS) return;
      stderr.write(stderr.isTTY ? `\rReading… ${percent}%` : `Reading… ${percent}%\n`);
      shown = percent;
    },
    clear: () => void (stderr.isTTY && shown > 0 && stderr.write("\r\x1b[K")),
  };
}

async function open(sources: readonly Source[], options: ReadOptions): Promise<Log> {
  const progress = progressLine();
  try {
    return await readLog(sources, { onProgress: progress.show, ...options });
  } catch (error) {
    throw error instanceof InputError ? new InputError(describeRefusal(error), { cause: error }) : error;
  } finally {
    progress.clear();
  }
}

function describeRefusal(error: InputError): string {
  return printable(error.message) + (error instanceof UnmatchedError ? ` ${MAP_HINT}` : "");
}

function warningsOf({ skipped, notes }: Log): string[] {
  return [...describeSkipped(skipped), ...notes].map((note) => `warning: ${printable(note)}`);
}

function parseKinds(given: readonly string[]): string[] {
  const known = Object.keys(ADVICE);
  return given
    .flatMap((list) => list.split(","))
    .flatMap((written) => {
      const kind = written.trim().toLowerCase();
      if (kind === "any" || known.includes(kind)) return kind === "any" ? known : kind;
      throw new InputError(
        `--fail-on knows no finding ${quote(written)}. It takes any, ${known.join(", ")}.`,
      );
    });
}

async function planOf(options: Options, logs: readonly Source[]): Promise<Plan> {
  const { json, map = [], failOn = [], webhook, model, adapter } = options;
  const [mapping, kinds] = [parseMapping(map), parseKinds(failOn)];
  const hook = webhook === undefined ? undefined : parseHook(webhook);
  const sources = options.baseline === undefined ? [] : await sourcesAt([options.baseline]);
  const share = await takeShares(
    options,
    [...logs, ...sources].map(({ name }) => name),
    [model, adapter],
  );
  const baseline = sources.length > 0 ? await open(sources, { mapping }) : undefined;
  if (baseline && baseline.runs.length > 1)
    throw new InputError(
      `--baseline must name one run, and ${JSON.stringify(options.baseline)} holds ${baseline.runs.length}.`,
    );
  const more = baseline?.runs.map((run) => ({ ...run, name: `${run.name} (baseline)` })) ?? [];
  return {
    ...{ mapping, share, json, hook },
    fails: ({ kind }) => kinds.includes(kind),
    withBaseline: (log) => ({ ...log, runs: [...log.runs, ...more] }),
  };
}

async function print(log: Log, reports: readonly RunReport[], { json }: Plan): Promise<void> {
  try {
    await pipeline((json ? asJson : asReport)(log, reports), process.stdout, { end: false });
  } catch (error) {
    // The reader has gone, as `head` does.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}

async function diagnoseOnce(paths: readonly string[], options: Options): Promise<void> {
  const sources = await sourcesAt(paths);
  const plan = await planOf(options, sources);
  const own = await withModel(options, sources, (more) => open(sources, { mapping: plan.mapping, ...more }));
  for (const warning of warningsOf(own)) console.error(warning);
  const log = plan.withBaseline(own);
  const reports = log.runs.map(reportOn);
  await plan.share(log.runs, reports);
  await print(log, reports, plan);
  const ailing = reports.slice(0, own.runs.length).filter(({ findings }) => findings.length > 0);
  if (plan.hook && ailing.length > 0)
    await post(plan.hook, ailing.map(({ name, summary }) => `${name}: ${summary}`).join("\n"));
  if (ailing.some(({ findings }) => findings.some(plan.fails))) process.exitCode = FAILED;
}

function watchedOf(log: Log, reports: readonly RunReport[]): Watched {
  const { runs } = log;
  const figures = runs.map((_, at) => figureAmong(runs, reports, at));
  return {
    ...log,
    runs: reports,
    comparison: comparisonOf(runs, reports),
    curves: runs.map(curvesOf),
    figures,
  };
}

async function watch(paths: readonly string[], options: Options): Promise<void> {
  if (options.model !== undefined || options.adapter !== undefined)
    throw new InputError("--model scores a run that is read once; leave out --watch and --serve.");
  const plan = await planOf(options, await sourcesAt(paths).catch(() => []));
  const [alarms, said, posts] = [new Alarms(), new Set<string>(), [] as Promise<void>[]];
  /** A warning is repeated with each new count of its flaw, so it is known by its first words. */
  const sayOnce = (line: string, id = line.replace(/ This happens .*/, "")): void => {
    if (!said.has(id)) console.error(line);
    said.add(id);
  };
  let latest: { log: Log; reports: RunReport[]; watched?: Watched } | InputError | undefined;
  const shown = async (): Promise<Watched | { problem: string }> =>
    !latest || latest instanceof InputError
      ? { problem: `Waiting for a run. ${latest?.message ?? ""}` }
      : (latest.watched ??= watchedOf(latest.log, latest.reports));
  const server = options.serve ? await servePage(options.port, { [WATCHED]: shown }) : undefined;
  if (server) console.error(`The run is shown at ${server.address}?watch`);

  let failed = false;
  for await (const own of follow(paths, plan.mapping)) {
    if (own instanceof InputError) {
      sayOnce(`Waiting for a run. ${describeRefusal((latest = own))}`, "waiting");
      continue;
    }
    const skipped = own.skipped.filter(({ reason }) => !USUAL_SKIP.test(reason));
    for (const warning of warningsOf({ ...own, skipped })) sayOnce(warning);
    const log = plan.withBaseline(own);
    const reports = log.runs.map(reportOn);
    latest = { log, reports };
    for (const [at, run] of own.runs.entries()) {
      const { name, summary } = reports[at];
      sayOnce(printable(`Watching ${name}. ${summary}`), `run ${name}`);
      for (const finding of alarms.due(run, reports[at])) {
        console.log(asAlarm(reports[at], finding, plan.json));
        const message = `${name}: ${finding.title}, from step ${finding.step}. ${finding.evidence}\n${summary}`;
        if (plan.hook) posts.push(post(plan.hook, message));
        failed ||= plan.fails(finding);
      }
    }
    await plan.share(log.runs, reports, true);
    if (failed) break;
  }
  if (!latest || latest instanceof InputError) throw new InputError(describeRefusal(latest!));
  await plan.share(latest.log.runs, latest.reports);
  if (!failed && !plan.json) await print(latest.log, latest.reports, plan);
  await Promise.all(posts);
  // At the end of a pipe, a finding that had yet to last counts too. A page that is served stays until Ctrl-C.
  failed ||= latest.reports
    .slice(0, options.baseline === undefined ? undefined : -1)
    .some(({ findings }) => findings.some(plan.fails));
  if (failed) process.exit(FAILED);
}

export function addDiagnose(program: Command): void {
  program
    .command("diagnose")
    .description("say what happened in a real training run, from its logs and rollouts")
    .argument(
      "<path...>",
      "a run's folder, or its files, gzipped or not, up to 1 GB each; - reads standard input",
    )
    .option("--map <key=column>", "say what a column is, as in reward/mean=score; may be repeated", collect)
    .option(
      "--model <name>",
      "also measure the rollouts' MI under this model: a Hugging Face name or a folder",
    )
    .option(
      "--adapter <folder>",
      "with --model, a LoRA adapter to put on it, or a folder with one for each step",
    )
    .option("--watch", "follow the files as they grow, and announce each finding once")
    .option(
      "--fail-on <kinds>",
      `exit with status ${FAILED} on any of these findings, such as reward-crash,no-signal`,
      collect,
    )
    .option("--webhook <url>", "post each finding there, in the form that Slack takes")
    .addOption(
      new Option("--serve", "watch, and show the run live in the page, on localhost").implies({
        watch: true,
      }),
    )
    .option("--port <number>", "with --serve, the port; 0 takes any free one", String(DEFAULT_PORT))
    .option("--baseline <path>", "a run to draw on the same axes, with the step at which the two part")
    .option("--html <file>", "write the report as one page that needs nothing else")
    .option("--tensorboard <folder>", "write our measures of each step as TensorBoard's events")
    .option("--figure <file>", "write the curves and findings as SVG")
    .option("--force", FORCE_HELP)
    .option("--json", "print each run's outcome, findings and steps as JSON")
    .addHelpText(
      "after",
      `\nTo try it on a language model's recorded replies, without the filter and with it:\n  collapse-lab diagnose ${JSON.stringify(EXAMPLES)}*`,
    )
    .action((paths: string[], options: Options) => (options.watch ? watch : diagnoseOnce)(paths, options));
}
