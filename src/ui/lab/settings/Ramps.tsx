import { GitFork, Pause, Trash2, TrendingDown } from "lucide-react";
import { useState, type ReactElement } from "react";
import { create } from "zustand";
import type { Path } from "../../../schema/config";
import type { Change } from "../../../schema/formats/run";
import { SETTINGS } from "../../../schema/settings";
import { Button, TextField } from "../../kit";
import { lab, useLab, type TypedRamp } from "../../state";
import { useSelectedArm } from "../../state/selected";
import styles from "./settings.module.css";

const USUAL_LENGTH = 100;
const FIELDS = { start: "From value", end: "To value", from: "From step", until: "To step" } as const;

type Draft = Record<keyof typeof FIELDS, string>;

/** A ramp that is half typed outlasts the dialog. */
const useDrafts = create<Partial<Record<Path, Draft>>>(() => ({}));

function RampForm({ path, draft }: { path: Path; draft: Draft }): ReactElement {
  const [error, setError] = useState<string>();
  const write = (next?: Draft): void => {
    setError(undefined);
    useDrafts.setState({ [path]: next });
  };
  const add = (ramp: TypedRamp): void => void (lab.addRamp(ramp, setError) && write());
  return (
    <form
      className={styles.rampForm}
      aria-label={`Ramp of ${SETTINGS[path].label}`}
      action={() => add({ path, ...draft })}
    >
      {(Object.keys(FIELDS) as (keyof Draft)[]).map((field) => (
        <TextField
          key={field}
          label={FIELDS[field]}
          inputMode="decimal"
          autoFocus={field === "end" && draft.end === ""}
          value={draft[field]}
          onValueChange={(text) => write({ ...draft, [field]: text })}
        />
      ))}
      <div className="row">
        <Button type="submit" size="small" variant="primary">
          Add the ramp
        </Button>
        <Button size="small" onClick={() => write()}>
          Cancel
        </Button>
      </div>
      {error && (
        <p className="field-error" role="alert">
          {error}
        </p>
      )}
    </form>
  );
}

interface RampRowProps {
  ramp: Change;
  /** The step of a later change of the same setting, which ends the ramp if it comes first. */
  endedAt?: number;
  disabled: boolean;
}

function RampRow({ ramp, endedAt = Infinity, disabled }: RampRowProps): ReactElement {
  const { path, step, value } = ramp;
  const { until, to } = ramp.ramp!;
  const begun = useLab(({ progress, selected }) => (progress[selected]?.head ?? 0) >= step);
  const going = useLab(() => step < lab.nextStep() && lab.nextStep() <= Math.min(until, endedAt - 1));
  const hold = (): void => void lab.set({ [path]: lab.settings(undefined, lab.nextStep() - 1)[path] });
  return (
    <div className="row small">
      <span>
        Ramp from {value} at step {step} to {to} at step {until}
        {endedAt <= until && `, ended at step ${endedAt}`}.
      </span>
      {going && (
        <Button size="small" icon={Pause} disabled={disabled} onClick={hold}>
          End it here
        </Button>
      )}
      <Button
        size="small"
        icon={begun ? GitFork : Trash2}
        disabled={disabled}
        onClick={() => lab.removeRamp(ramp)}
      >
        {begun ? "Fork without it" : "Remove"}
      </Button>
    </div>
  );
}

/** Opens the form for a ramp that begins at the next step, from `value`. */
export function RampButton({ path, value }: { path: Path; value: string }): ReactElement {
  const isOpen = useDrafts((drafts) => drafts[path] !== undefined);
  function toggle(): void {
    const from = lab.nextStep();
    const draft = { start: value, end: "", from: String(from), until: String(from - 1 + USUAL_LENGTH) };
    useDrafts.setState({ [path]: isOpen ? undefined : draft });
  }
  return (
    <Button
      variant="quiet"
      size="small"
      icon={TrendingDown}
      aria-label={`Ramp ${SETTINGS[path].label}`}
      aria-expanded={isOpen}
      onClick={toggle}
    >
      Ramp
    </Button>
  );
}

/** The selected arm's ramps of one setting, and the form for another. */
export function Ramps({ path, disabled }: { path: Path; disabled: boolean }): ReactElement | null {
  const changes = useSelectedArm().changes.filter((change) => change.path === path);
  const draft = useDrafts((drafts) => drafts[path]);
  if (!draft && !changes.some(({ ramp }) => ramp)) return null;
  return (
    <div className={styles.ramps}>
      {changes.map(
        (change, index) =>
          change.ramp && (
            <RampRow key={change.step} ramp={change} endedAt={changes[index + 1]?.step} disabled={disabled} />
          ),
      )}
      {draft && !disabled && <RampForm {...{ path, draft }} />}
    </div>
  );
}
