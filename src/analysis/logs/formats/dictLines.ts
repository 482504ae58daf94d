// Consoles that print each step as a Python dict: TRL, ms-swift, OpenRLHF, slime and SkyRL.
import { parseValue } from "../../read/cells";
import { UNUSED, type Collector } from "./collector";
import type { Entries } from "./entries";
import { SUMMARY_KEY } from "./names";

const FORMAT = "console output";
/** The value may be quoted, or wrapped as in `np.float64(0.5)`. One that nothing follows may have been cut. */
const PAIR =
  /'([^']{1,200})': ?(?:'([^']{0,60})'|([\w.]{1,20}\([^()]{0,80}\)|[^,{}'[\]()]{1,60}))(?=\s*[,}])/g;
/** Such as `Global step 3: {` or `rollout 3: {`. SkyRL's dict begins on the next line. */
const HEADING = /\b(step|rollout|eval|perf) (\d+): *(?:\{|$)/i;
const OWN_STEP = /'(?:step|global_step|global_step\/max_steps)': ?'?(\d+)/;
/** tqdm's bar without a title, which is the trainer's own or that of its evaluation. */
const BAR = /^(?:\([^()]*\))?\s*(?:\d+%\|[^|]*\|\s*)?(\d+)\/(\d+) \[/;

type Pairs = [key: number, text: string][];

/** The steps of dicts that have none, from the progress bar that was drawn before each. */
class BarSteps {
  private bar?: { readonly step: number; readonly total: string };
  /** That of the bar beside the first dict. A bar with another total counts something else. */
  private total?: string;
  private readonly seen: number[] = [];

  /** The index of the latest training dict. */
  get latest(): number {
    return this.seen.length;
  }

  see(line: string): void {
    const [, step, total] = BAR.exec(line) ?? [];
    if (step !== undefined && total === (this.total ?? total)) this.bar = { step: Number(step), total };
  }

  next(): number {
    this.total ??= this.bar?.total;
    return this.seen.push(this.bar?.step ?? 0);
  }

  /** By index. Buffered output comes in bunches, long after its bars, and then the dicts can only be counted. */
  numbered(): { steps: number[]; every?: number } {
    const { seen, bar } = this;
    if (seen.every((step, index) => step !== (seen[index - 1] ?? 0))) return { steps: [0, ...seen] };
    const every = Math.max(1, Math.round((bar?.step ?? 0) / seen.length));
    return { steps: Array.from({ length: seen.length + 1 }, (_, index) => index * every), every };
  }
}

export class DictLines {
  private numbered?: Entries;
  private counted?: Entries;
  private readonly bars = new BarSteps();
  /** A dict that goes on in the next line. */
  private open?: { readonly step: number; readonly pairs: Pairs };
  /** slime counts its optimiser's steps apart, so those of one rollout are averaged. */
  private rollout?: { readonly step: number; readonly updates: Map<number, number[]> };

  constructor(private readonly collector: Collector) {}

  /** Whether the line held a dict or a part of one. */
  read(line: string, ended: boolean): boolean {
    this.bars.see(line);
    const hasPairs = line.includes("':");
    if (!hasPairs && !/: *$/.test(line.slice(-4))) return false;
    const [heading, word, number] = HEADING.exec(line) ?? [];
    if (heading) this.close();
    if (hasPairs && !ended && !line.includes("}")) this.collector.noteCut();
    if (heading && !hasPairs) this.open = { step: Number(number), pairs: [] };
    else if (heading) this.readHeaded(word.toLowerCase(), Number(number), line);
    else if (!hasPairs) return false;
    else if (this.open) {
      this.open.pairs.push(...this.pairsOf(line));
      if (line.trimEnd().endsWith("}")) this.close();
    } else if (/\{'/.test(line) && /'(epoch|loss|eval_loss)':/.test(line)) this.readPlain(line);
    else return false;
    return true;
  }

  /** Gives the dicts so far their steps. */
  number(): void {
    if (this.counted) this.counted.steps = this.bars.numbered().steps;
  }

  end(): void {
    this.close();
    this.endRollout();
    const { every } = this.bars.numbered();
    if (every === undefined) return;
    this.collector.note(
      "counted",
      () =>
        `Its lines have no step, and no progress bar gives one, so each is counted as ${every === 1 ? "one step" : `${every} steps`}. The trainer_state.json of a checkpoint has the true steps.`,
    );
  }

  private pairsOf(line: string): Pairs {
    const pairs: Pairs = [];
    PAIR.lastIndex = 0;
    for (let pair = PAIR.exec(line); pair; pair = PAIR.exec(line)) {
      const key = this.collector.key(pair[1]);
      if (key !== UNUSED) pairs.push([key, (pair[2] ?? pair[3]).trim()]);
    }
    return pairs;
  }

  private put(run: Entries, step: number, pairs: Pairs): void {
    this.collector.begin(run, step);
    for (const [key, text] of pairs) this.collector.putText(key, text);
  }

  private putNumbered(step: number, pairs: Pairs): void {
    if (pairs.length > 0) this.put((this.numbered ??= this.collector.addRun(FORMAT)), step, pairs);
  }

  private close(): void {
    if (this.open) this.putNumbered(this.open.step, this.open.pairs);
    this.open = undefined;
  }

  private readHeaded(word: string, step: number, line: string): void {
    const pairs = this.pairsOf(line);
    if (word === "rollout" && step !== this.rollout?.step) {
      this.endRollout();
      this.rollout = { step, updates: new Map() };
    }
    // Its timings follow a rollout's last update, so a watch need not wait for the next rollout.
    if (word === "perf" && step === this.rollout?.step) this.endRollout();
    if (word !== "step" || !this.rollout) return this.putNumbered(step, pairs);
    const { updates } = this.rollout;
    for (const [key, text] of pairs) {
      if (!updates.has(key)) updates.set(key, []);
      updates.get(key)!.push(parseValue(text) ?? NaN);
    }
  }

  private endRollout(): void {
    if (!this.rollout) return;
    const means = [...this.rollout.updates].map(([key, values]): Pairs[0] => [
      key,
      String(values.reduce((sum, value) => sum + value) / values.length),
    ]);
    this.putNumbered(this.rollout.step, means);
    this.rollout.updates.clear();
  }

  private readPlain(line: string): void {
    if (line.includes(SUMMARY_KEY)) return;
    const pairs = this.pairsOf(line);
    const step = OWN_STEP.exec(line)?.[1];
    if (step !== undefined) return this.putNumbered(Number(step), pairs);
    if (pairs.length === 0) return;
    const index = line.includes("{'eval_") ? this.bars.latest : this.bars.next();
    this.put((this.counted ??= this.collector.addRun(FORMAT)), index, pairs);
  }
}
