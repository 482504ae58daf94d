import { Pause, Play } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { brokenRuns, standingOf } from "../../sweeps/results/notes";
import { timeLeft } from "../../sweeps/results/progress";
import { isSettled } from "../../sweeps/results/record";
import { Bar, Button } from "../kit";
import { pauseSet, trainSet } from "./actions";
import { useSets, type RunSet, type SetState } from "./runSet";
import styles from "./sweep.module.css";

/** "2 arms × 5 seeds". */
export function sizeText(factors: readonly (readonly [count: number, noun: string])[]): string {
  return factors
    .map(([count, noun]) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`)
    .join(" × ");
}

interface StartProps {
  label: string;
  /** Without it, the button is disabled. */
  onStart?(): void;
}

export function StartButton({ label, onStart }: StartProps): ReactElement {
  const other = useSets((sets) => sets.training?.title);
  return (
    <Button variant="primary" icon={Play} disabled={!onStart} title={other} onClick={onStart}>
      {other ? "Pause the other and start" : label}
    </Button>
  );
}

interface StatusProps extends SetState {
  set: RunSet;
  title: string;
  /** Said in place of the count of runs, until there is one. */
  size?: string;
  /** Of the button that starts it. Without one, it cannot be started here. */
  start?: string;
  /** Before that button. */
  children?: ReactNode;
}

/** How far a set has come, and the button that starts, pauses or resumes it. */
export function Status(props: StatusProps): ReactElement {
  const { set, title, size, start, digests = [], running, secondsLeft, children } = props;
  const { plan } = set;
  const standing = standingOf(plan, digests);
  const [done, total] = [digests.filter(isSettled).length, plan.runs.length];
  const inHand = plan.runs.reduce((sum, { index, arm }) => {
    const digest = digests[index];
    return digest?.status === "running" ? sum + (digest.lastStep + 1) / (plan.arms[arm].steps + 1) : sum;
  }, 0);
  const begun = running || standing !== "Not trained here";
  const details = [
    (!begun && size) || `${done} of ${sizeText([[total, "run"]])}`,
    ...brokenRuns(digests),
    ...(running ? [timeLeft({ secondsLeft })] : []),
  ];
  const resume = (): void => void trainSet(set, title);
  return (
    <>
      {begun && <Bar share={(done + inHand) / total} />}
      <p className={`small numeric ${styles.status}`}>
        <b role="status">{running ? "Running" : props.digests && standing}</b> · {details.join(" · ")}
      </p>
      {children}
      {running ? (
        <Button variant="primary" icon={Pause} onClick={() => void pauseSet()}>
          Pause
        </Button>
      ) : (
        start &&
        done < total && (
          <StartButton
            label={{ Ended: "Retry the failed", Paused: "Resume" }[standing as string] ?? start}
            onStart={resume}
          />
        )
      )}
    </>
  );
}
