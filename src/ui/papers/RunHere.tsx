import { Play, SlidersHorizontal, Square } from "lucide-react";
import type { ReactElement } from "react";
import { CLAIMS } from "../../../claims";
import type { Claim } from "../../analysis/claims/claim";
import { seedsOf } from "../../analysis/claims/runs";
import { trainsLanguageModel, type Variant } from "../../analysis/papers/changes";
import { Bar, Button } from "../kit";
import { timeLeft } from "../experiments/pool";
import { runLive, stopLive, useGallery } from "./store";
import styles from "./gallery.module.css";

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function sizeOf(claim: Claim): string {
  const [arms, seeds] = [Object.keys(claim.arms).length, seedsOf(claim).length];
  return `${counted(arms, "arm")} × ${counted(seeds, "seed")} × ${counted(claim.setup.steps, "step")}`;
}

function toChanges(): void {
  const form = document.querySelector<HTMLElement>(`.${styles.claimChanges}`);
  form?.scrollIntoView({ block: "center" });
  form?.focus();
}

interface RunHereProps {
  id: string;
  /** Absent while the reader's changes are refused. */
  variant?: Variant;
  onStart(): void;
}

/** Starts and stops a claim's live training, and shows how far it has come. */
export function RunHere({ id, variant, onStart }: RunHereProps): ReactElement {
  const live = useGallery((state) => state.live[id]);
  const running = live?.status === "running";
  const other = useGallery((state) =>
    CLAIMS.find((claim) => claim.id !== id && state.live[claim.id]?.status === "running"),
  );
  const { done = 0, total, share = 0, secondsLeft } = live?.progress ?? {};
  const elsewhere = variant && trainsLanguageModel(variant.claim);

  function start(): void {
    onStart();
    void runLive(variant!);
  }

  function plan(): string {
    if (running) return total ? `${done} of ${total} runs · ${timeLeft({ secondsLeft })}` : "Starting";
    if (!variant) return "One of your changes cannot work.";
    const own = variant.words.length > 0 ? ` · with ${variant.words.join(", ")}` : "";
    return (
      sizeOf(variant.claim) + own + (elsewhere ? ". A language model takes long, so use the command." : "")
    );
  }

  return (
    <>
      {running && <Bar share={share} />}
      <p className={`small numeric ${styles.claimStatus}`}>
        <b role="status">
          {live && { running: "Training", finished: "Finished", stopped: "Stopped" }[live.status]}
        </b>
        {live && " · "}
        {plan()}
        {other && (
          <span className={styles.claimOther}>
            One claim trains at a time, and “{other.title}” is still training.
          </span>
        )}
      </p>
      <Button icon={SlidersHorizontal} onClick={toChanges}>
        {elsewhere ? "Settings and command" : "Change it"}
      </Button>
      {(running || !elsewhere) && (
        <Button
          variant="primary"
          icon={running ? Square : Play}
          disabled={!running && !variant}
          onClick={running ? stopLive : start}
        >
          {running ? "Stop" : other ? "Stop that, and run this" : "Run it here"}
        </Button>
      )}
    </>
  );
}
