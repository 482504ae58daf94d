/** A lesson is data: a list of pages for the guide strip. In any text, `[words](id)` is a glossary term. */
import type { Config } from "../../../config";
import type { Alias } from "../../../formats/experiment";
import type { PresetName } from "../../../config/presets";
import type { StepRecord, UpdateView } from "../../../messages/views";
import type { Speed } from "../../state/types";
import type { DialogName, Spot } from "../../state/screen";
import type { Choices, Exhibit, Reading, Tries } from "./reading";

/** A value, or one that depends on what the student chose. */
export type Given<T> = T | ((choices: Choices) => T);

export function resolve<T extends object | string>(given: Given<T>, choices: Choices): T {
  return typeof given === "function" ? given(choices) : given;
}

/** An arm that leaves the first one after step `at`, by default 0. Findings ask for it by `role`; the first is "control". */
export interface Fork {
  readonly role: string;
  /** Where the name that the lab works out would be clumsy. */
  readonly name?: string;
  readonly at?: number;
  /** An arm that the user makes with the same settings will do, if it leaves no later than this. */
  readonly latest?: number;
  readonly overrides: Partial<Config>;
}

/** A fresh run. */
export interface Scene {
  readonly preset: PresetName;
  /** Where its moments pause, unless they say otherwise. */
  readonly steps: number;
  readonly overrides?: Partial<Config>;
  readonly title?: string;
  /** The first arm's name, while it has these settings. */
  readonly control?: Alias;
  /** The fewest seeds that can show what the lesson is about. */
  readonly seeds?: number;
  /** Hides whatever would name the failure. */
  readonly unnamed?: boolean;
}

/** What a run showed at a moment, in words that quote its numbers. */
export interface Sighting {
  /** Whether it is what the lesson set out to show. */
  readonly expected: boolean;
  readonly headline: string;
  readonly text: string;
}

interface Common {
  /** Answers are stored under it, so it must never change. */
  readonly id: string;
  /** Such as "Predict." */
  readonly lead: string;
  /** Its question or its note. At a moment, what to look at until the run is there. */
  readonly text: string;
  /** A teacher's own question is shown exactly as typed. */
  readonly isTyped?: boolean;
  /** Starts a new run. The first page must have one. */
  readonly scene?: Given<Scene>;
  readonly spots?: readonly Spot[];
  /** A view that the page offers to open. */
  readonly opens?: { readonly dialog: DialogName; readonly label: string };
  /** Other words, for when the lesson's first moment did not show what it set out to. */
  readonly otherwise?: { readonly text?: string; readonly action?: string };
}

export interface ChoicePage extends Common {
  readonly kind: "choice";
  /** Labels by id. */
  readonly options: Readonly<Record<string, string>>;
  /** Makes it a prediction: the option that is right if the next moment turns out as expected. */
  readonly answer?: Given<string>;
  readonly curves?: BlindCurves;
}

/** One metric of some arms of the scene's recording, shown under the names of a choice's options alone. */
export interface BlindCurves {
  readonly title: string;
  readonly key: string;
  /** The id of the recorded arm behind each option. */
  readonly arms: Readonly<Record<string, number>>;
}

/** Looks for episodes to show: in the last updates before a moment or, where steps are kept, in all their records. */
export type Search = { readonly role: string } & (
  | { pick(update: UpdateView): Exhibit["episodes"] | undefined }
  | { find(records: readonly StepRecord[], config: Config): Tries | undefined }
);

/** Trains to `step` or to the end of its scene, pauses, and says what happened. */
export interface MomentPage extends Common {
  readonly kind: "moment";
  /** The button that leads here. */
  readonly action?: string;
  readonly forks?: Given<readonly Fork[]>;
  readonly step?: number;
  readonly speed?: Speed;
  /** The role of the arm that the panels should show. */
  readonly select?: string;
  readonly search?: Search;
  explain(run: Reading): Sighting;
}

/** A note is only read, and the last page offers the report. */
export interface PlainPage extends Common {
  readonly kind: "note" | "write" | "end";
}

export type Page = ChoicePage | MomentPage | PlainPage;

export interface Lesson {
  /** Links hold it, so it must never change. */
  readonly id: string;
  readonly title: string;
  readonly summary: string;
  /** The metrics of the report's figure, if not entropy, MI and success. */
  readonly figure?: readonly string[];
  readonly pages: readonly Page[];
  /** Its pages in an earlier release. Work that was begun on those stays on them, so that its answers keep their questions. */
  readonly formerPages?: readonly Page[];
}

export function seen(headline: string, ...sentences: string[]): Sighting {
  return { expected: true, headline, text: sentences.join(" ") };
}

export function unseen(headline: string, ...sentences: string[]): Sighting {
  return { ...seen(headline, ...sentences), expected: false };
}

/** The run that a page is about. */
export interface RunPlan {
  /** Tells this run from the lesson's others. */
  readonly key: string;
  readonly scene: Scene;
  /** Those of every page of this run so far. */
  readonly forks: readonly Fork[];
  /** That of the page's moment, if it is one. */
  readonly step: number;
}

export function planAt(pages: readonly Page[], position: number, choices: Choices): RunPlan | undefined {
  const first = pages.findLastIndex((page, index) => index <= position && page.scene);
  if (first < 0) return undefined;
  const scene = resolve(pages[first].scene!, choices);
  const forks = pages
    .slice(first, position + 1)
    .flatMap((page) => (page.kind === "moment" ? resolve(page.forks ?? [], choices) : []));
  const page = pages[position];
  const step = page.kind === "moment" ? (page.step ?? scene.steps) : NaN;
  return { key: `${pages[first].id}/${scene.preset}`, scene, forks, step };
}
