import type { Config } from "../../config";
import type { PresetName } from "../../config/presets";
import type { Change } from "../../config/run";
import type { Statistic } from "./statistics";

export const PAPERS = {
  "RAGEN-2": {
    reference: "arXiv:2604.06268",
    note: "From the paper's text and tables, or read from its figures where so marked. Its model is Qwen2.5-3B.",
  },
  RAGEN: {
    reference: "arXiv:2504.20073",
    note: "From the paper's text and tables, or read from its figures where so marked. Its model is Qwen2.5-0.5B-Instruct.",
  },
  AReW: {
    reference: "arXiv:2603.12109",
    note: "From a secondary source, not checked against the paper. Its model is Qwen2.5-7B-Instruct.",
  },
  CARL: {
    reference: "Desai et al. 2026, The Coherence Trap",
    note: "From the papers' text and tables. Their model has 9B parameters.",
  },
} as const;

export type Paper = keyof typeof PAPERS;

/** The first `count` of the seeds that are kept for verdicts. No setting and no test was chosen with them in view. */
export const firstSeeds = (count: number): number[] => Array.from({ length: count }, (_, i) => 301 + i);

/** What a claim's arms have in common. */
export interface Setup {
  readonly preset: PresetName;
  readonly set?: Partial<Config>;
  /** Rounds of learning. An arm that uses each rollout k times takes a k-th as many steps. */
  readonly steps: number;
  /** The arms that end sooner, since the test reads no more of them. */
  readonly ends?: Readonly<Record<string, number>>;
  /** Rounds between the points of a curve. */
  readonly every: number;
  /** What is measured at each point, beyond what every step reports. */
  readonly measure: readonly ("probe" | "validate" | "information" | "gradients")[];
  /** What we turned up or built in order to bring the failure on. Absent where nothing was. */
  readonly staged?: string;
}

/** One comparison, made on each seed: `value` less `against`. */
export type TestPart = {
  /** What is expected or, without `expect`, what is measured. */
  readonly says: string;
  readonly value: Statistic;
  readonly against: Statistic | number;
} & (
  | {
      readonly expect: "above" | "below" | "near";
      /** The smallest difference that counts, in the statistic's own unit. */
      readonly margin: number;
    }
  | { readonly expect?: undefined }
);

/** A metric over training. */
export interface CurvePanel {
  readonly metric: string;
  readonly title?: string;
  /** The arm behind each name of the legend. By default, every arm under its own name. */
  readonly lines?: Readonly<Record<string, string>>;
}

/** Statistics, one above the other. A figure's panels all have the same rows. */
export interface RowPanel {
  readonly title: string;
  readonly rows: Readonly<Record<string, Statistic>>;
}

/** `cover` lists values that the axis must reach, so that panels can share a scale. */
export type Panel = (CurvePanel | RowPanel) & { readonly cover?: readonly number[] };

/** A curve of a paper's figure. With `x`, it is that one point, as of a bar or a sweep. */
export type PaperSeries = readonly [panel: string, series: string, x?: string];

/** A panel of a paper's figure that plots one metric against another. `x` and `y` are our metrics. */
export interface PaperPlane {
  readonly panel: string;
  readonly x: string;
  readonly y: string;
  /** Whether a run is only its start and its highest point. */
  readonly toPeak?: boolean;
}

/** A paper's figure, and which of its curves stands for each of ours. */
export interface PaperFigure {
  /** The name of its data. */
  readonly id: string;
  /** By our arm and our metric. What the paper does not plot is left out. */
  readonly curves: Readonly<Record<string, Readonly<Record<string, PaperSeries>>>>;
  /** By the name of our row, where the figure prints the statistic itself. */
  readonly rows?: Readonly<Record<string, PaperSeries>>;
  readonly planes?: readonly PaperPlane[];
  /** Parts of the test that the figure fails on sight, where its runs cannot be matched to our arms. */
  readonly fails?: readonly string[];
}

/** A published finding, and the experiment that puts it to the test. It is plain data. */
export interface Claim {
  /** Names it in commands, links and files. */
  readonly id: string;
  readonly paper: Paper;
  /** Its figure or table. */
  readonly source: string;
  /** The claim in a line. */
  readonly title: string;
  /** What the paper reports, in our words. */
  readonly reported: string;
  /** The paper's numbers, under a row of headings. */
  readonly numbers?: readonly (readonly string[])[];
  readonly paperFigure?: PaperFigure;
  readonly setup: Setup;
  /** The seeds of its recorded runs, if not the usual ones. Read them with `seedsOf`. */
  readonly seeds?: readonly number[];
  /** By name, what each arm sets on top of the setup. */
  readonly arms: Readonly<Record<string, Partial<Config>>>;
  /** By arm, what changes along the way. */
  readonly changes?: Readonly<Record<string, readonly Change[]>>;
  readonly test: readonly TestPart[];
  readonly figure: readonly Panel[];
  /** Where our set-up differs from the paper's, beyond the size of the policy. */
  readonly differs: string;
}
