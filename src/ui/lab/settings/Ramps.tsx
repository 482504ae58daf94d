import { GitFork, Pause, Trash2, TrendingDown } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { Path } from "../../../config";
import type { Change } from "../../../config/run";
import { Button, TextField } from "../../kit";
import { preference } from "../../kit/preferences";
import { lab, pageRegistry, useConfig, useLab } from "../../state";
import { USUAL_RAMP_STEPS } from "../../state/armActions";
import { showValue } from "../../state/names";
import { useSelectedArm } from "../../state/selected";
import styles from "./settings.module.css";

const FIELDS = { start: "From value", end: "To value", from: "From step", until: "To step" } as const;

type Field = keyof typeof FIELDS;
/** A field that is left empty follows the run, which may be playing. */
type Draft = Partial<Record<Field, string>>;

/** A ramp that is half typed outlasts the dialog, and a reload. */
const useDrafts = preference<Partial<Record<Path, Draft>>>("ramps", {}, { tabOnly: true });

function RampForm({ path, draft }: { path: Path; draft: Draft }): ReactElement {
  const [error, setError] = useState<string>();
  const write = (next?: Draft): void => {
    setError(undefined);
    useDrafts.setState({ [path]: next });
  };
  const add = (): void => void (lab.addRamp({ end: "", path, ...draft }, setError) && write());
  const next = useLab(() => lab.nextStep());
  const usual: Draft = {
    start: showValue(useConfig()[path]),
    from: `next, ${next}`,
    until: String((Number(draft.from) || next) + USUAL_RAMP_STEPS),
  };
  return (
    <form
      className={`row ${styles.rampForm}`}
      aria-label={`Ramp of ${pageRegistry().settings[path].label}`}
      action={add}
    >
      {(Object.keys(FIELDS) as Field[]).map((field) => (
        <TextField
          key={field}
          label={FIELDS[field]}
          inputMode="decimal"
          autoFocus={field === "end" && !draft.end}
          placeholder={usual[field]}
          value={draft[field] ?? ""}
          onValueChange={(text) => write({ ...draft, [field]: text || undefined })}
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
        Ramp from {showValue(value)} at step {step} to {to} at step {until}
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

export function RampButton({ path }: { path: Path }): ReactElement {
  const isOpen = useDrafts((drafts) => drafts[path] !== undefined);
  return (
    <Button
      variant="quiet"
      size="small"
      icon={TrendingDown}
      aria-label={`Ramp ${pageRegistry().settings[path].label}`}
      aria-expanded={isOpen}
      onClick={() => useDrafts.setState({ [path]: isOpen ? undefined : {} })}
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
