import { Pause, Play, RotateCw } from "lucide-react";
import type { ReactElement } from "react";
import { timeLeft } from "../../analysis/sweep/progress";
import { isSettled } from "../../analysis/sweep/record";
import { armCount, isComparison, type Study } from "../../schema/sweeps/study";
import type { Plan } from "../../schema/sweeps/runs";
import { Bar, Button } from "../kit";
import { resumeSweep, sweeper, useSweep } from "./actions";
import type { Checked } from "./checked";
import styles from "./sweep.module.css";

const count = (number: number, noun: string): string =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function sizeOf(study: Study): string {
  const factors = isComparison(study)
    ? [count(study.arms.length, "arm"), count(study.tasks.length, "task")]
    : [count(armCount(study), "arm")];
  return `${[...factors, count(study.seeds, "seed")].join(" × ")} = ${count(armCount(study) * study.seeds, "run")}`;
}

/** The size of what the form describes, or why it cannot run, and the button that starts it. */
export function Starter({
  study,
  refusal,
  onStart,
}: Checked & { onStart(study: Study): void }): ReactElement {
  const running = useSweep((state) => state.running);
  return (
    <>
      <p className={`${styles.size} ${refusal ? "field-error" : "numeric"}`} role="status">
        {study ? sizeOf(study) : refusal}
      </p>
      <Button variant="primary" icon={Play} disabled={!study} onClick={() => study && onStart(study)}>
        {running ? "Pause the other and start" : "Start"}
      </Button>
    </>
  );
}

/** How far the open sweep has come, and the button that pauses or resumes it. */
export function Status({ plan }: { plan: Plan }): ReactElement {
  const { digests, running, secondsLeft } = useSweep((state) => state);
  const total = plan.runs.length;
  const done = digests.filter(isSettled).length;
  const failed = digests.filter((digest) => digest?.status === "failed").length;
  const inHand = plan.runs.reduce((sum, { index, arm }) => {
    const digest = digests[index];
    return digest?.status === "running" ? sum + (digest.lastStep + 1) / (plan.arms[arm].steps + 1) : sum;
  }, 0);
  const ended = done + failed === total;
  const state = running ? "Running" : ended ? "Finished" : "Paused";
  return (
    <>
      <Bar share={(done + inHand) / total} />
      <p className="small numeric sweep-status">
        <b role="status">{state}</b> · {done} of {count(total, "run")}
        {running && ` · ${timeLeft({ secondsLeft })}`}
      </p>
      {done < total && (
        <Button
          variant="primary"
          icon={running ? Pause : ended ? RotateCw : Play}
          onClick={() => void (running ? sweeper.pause() : resumeSweep())}
        >
          {running ? "Pause" : ended ? "Retry the failed" : "Resume"}
        </Button>
      )}
    </>
  );
}
