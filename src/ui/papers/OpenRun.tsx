import { FlaskConical } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { Claim } from "../../analysis/claims/claim";
import { Button, Select, Slider } from "../kit";
import { openPoint } from "./points";
import styles from "./gallery.module.css";

/** Chooses any point of the figure without a pointer. */
export function OpenRun({ claim, seeds }: { claim: Claim; seeds: readonly number[] }): ReactElement {
  const arms = Object.keys(claim.arms);
  const { steps, every } = claim.setup;
  const [arm, setArm] = useState(arms[0]);
  const [place, setPlace] = useState(0);
  const [step, setStep] = useState(steps);
  return (
    <div className={`row ${styles.claimOpen}`} role="group" aria-label="Open a run">
      <Select
        label="Arm"
        value={arm}
        options={arms.map((value) => ({ value, label: value }))}
        onValueChange={setArm}
      />
      <Select
        label="Seed"
        value={String(place)}
        options={seeds.map((seed, index) => ({ value: String(index), label: `Seed ${seed}` }))}
        onValueChange={(value) => setPlace(Number(value))}
      />
      <div className={`${styles.claimStep} small numeric`}>
        <span>Step {step}</span>
        <Slider label="Step" value={step} min={0} max={steps} step={every} onValueChange={setStep} />
      </div>
      <Button icon={FlaskConical} onClick={() => openPoint(claim, { arm, seed: seeds[place], step })}>
        Open in the lab
      </Button>
    </div>
  );
}
