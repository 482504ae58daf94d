import { SlidersHorizontal } from "lucide-react";
import type { ReactElement } from "react";
import { trainsLanguageModel } from "../../sweeps/plan/runs";
import { sizeText, StartButton, Status } from "../experiments/Status";
import { Button } from "../kit";
import styles from "./gallery.module.css";
import type { ClaimView } from "./useClaim";

const START = "Run it here";

function toChanges(): void {
  const form = document.querySelector<HTMLElement>(`.${styles.claimChanges}`);
  form?.scrollIntoView({ block: "center" });
  form?.focus();
}

/** How far the runs of the form's settings have come in this browser. */
export function ClaimFooter({ wanted, runs: { set, ...state } }: ClaimView): ReactElement {
  const change = (
    <Button icon={SlidersHorizontal} onClick={toChanges}>
      Change it
    </Button>
  );
  if (!wanted || !set) {
    return (
      <>
        <p className="small field-error">One of your changes cannot work.</p>
        {change}
        <StartButton label={START} />
      </>
    );
  }
  const { claim, plan, words } = wanted;
  const elsewhere = trainsLanguageModel(plan);
  const size = [
    sizeText([
      [plan.arms.length, "arm"],
      [plan.sweep.seeds, "seed"],
      [claim.setup.steps, "step"],
    ]),
    claim.setup.ends ? " or fewer" : "",
    words.length > 0 ? ` · with ${words.join(", ")}` : "",
    elsewhere ? ". A language model takes long, so use the command under “Change it”." : "",
  ].join("");
  return (
    <Status {...{ set, ...state, size }} title={claim.title} start={elsewhere ? undefined : START}>
      {change}
    </Status>
  );
}
