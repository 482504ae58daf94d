/** What became of a run: the lab's verdict at its last step, unless it never got there. */
import { diagnoseAt, DIAGNOSIS_TITLES, type Diagnosis } from "../../analysis/diagnosis";
import type { Swatch } from "../../analysis/figure/tiles";
import type { Track } from "../../analysis/figure/series";

/** The hues follow Okabe and Ito's colour-blind-safe set, and each ending has a letter as well. */
export const ENDINGS = {
  healthy: { name: DIAGNOSIS_TITLES.healthy, letter: "H", fill: "#6cc0ee" },
  recovering: { name: "Recovering", letter: "R", fill: "#7fd6b8" },
  worse: { name: "Doing worse", letter: "W", fill: "#f3e56b" },
  "template-collapse": { name: DIAGNOSIS_TITLES["template-collapse"], letter: "T", fill: "#f08a3c" },
  "echo-trap": { name: DIAGNOSIS_TITLES["echo-trap"], letter: "E", fill: "#dd9bc1" },
  "self-locking": { name: DIAGNOSIS_TITLES["self-locking"], letter: "L", fill: "#b4a3f2" },
  "coherence-trap": { name: DIAGNOSIS_TITLES["coherence-trap"], letter: "C", fill: "#c9a66b" },
  unknown: { name: DIAGNOSIS_TITLES.unknown, letter: "?", fill: "#d5d7db" },
  starting: { name: "Starting", letter: "S", fill: "#ebecee" },
  diverged: { name: "Diverged", letter: "D", fill: "#e8606c" },
  failed: { name: "Failed", letter: "F", fill: "#9a9ea6" },
  running: { name: "To come", letter: "", fill: "none" },
} satisfies Record<string, Swatch>;

export type Ending = keyof typeof ENDINGS;

interface Ended {
  readonly status: "finished" | "stopped" | "running" | "diverged" | "failed";
  readonly lastStep: number;
  readonly tracks: Readonly<Record<string, Track | undefined>>;
}

/** The ending whose name is the verdict's title. */
export function endingIn({ diagnosis, course }: Diagnosis): Ending {
  return course === "steady" || (course === "worse" && diagnosis !== "unknown") ? diagnosis : course;
}

export function endingOf({ status, lastStep, tracks }: Ended): Ending {
  if (status !== "finished" && status !== "stopped") return status;
  return endingIn(
    diagnoseAt((key) => {
      const { steps = [], values = [] } = tracks[key] ?? {};
      return { steps, mean: values.map((value) => value ?? NaN) };
    }, lastStep),
  );
}
