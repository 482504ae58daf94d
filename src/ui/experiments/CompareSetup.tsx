import { X } from "lucide-react";
import type { ReactElement } from "react";
import type { Comparison } from "../../sweeps/plan/comparison";
import { SUITE } from "../../sweeps/plan/suite";
import { pageRegistry } from "../state";
import { Choices, IconButton, Select, TextField } from "../kit";
import { suggestedArms, type CompareDraft, type DraftArm } from "./compareDraft";
import { Sizes, Toggles } from "./fields";
import styles from "./sweep.module.css";

const BLANK = "blank";

interface ArmProps {
  arm: DraftArm;
  /** "Baseline" or "Arm 2". */
  label: string;
  /** What it is called while it has no name. */
  calledNow?: string;
  onChange(arm: DraftArm): void;
  onRemove?(): void;
}

function ArmRow({ arm, label, calledNow = "Name", onChange, onRemove }: ArmProps): ReactElement {
  return (
    <li className={styles.arm}>
      <b>{label}</b>
      <TextField
        hideLabel
        label={`${label}: name`}
        placeholder={calledNow}
        value={arm.name}
        onValueChange={(name) => onChange({ ...arm, name })}
      />
      <TextField
        hideLabel
        mono
        label={`${label}: settings`}
        placeholder={onRemove ? "Such as advantage=rloo, klCoef=0.01" : "No setting changed"}
        spellCheck={false}
        autoCapitalize="none"
        value={arm.settings}
        onValueChange={(settings) => onChange({ ...arm, settings })}
      />
      {onRemove && <IconButton icon={X} label={`Remove ${label.toLowerCase()}`} onClick={onRemove} />}
    </li>
  );
}

interface SetupProps {
  /** Of the run that is open in the lab. */
  title: string;
  draft: CompareDraft;
  comparison?: Comparison;
  onChange(patch: Partial<CompareDraft>): void;
}

export function CompareSetup({ title, draft, comparison, onChange }: SetupProps): ReactElement {
  const { arms, on } = draft;
  return (
    <>
      <p>
        Each arm is a method: the settings that it changes in every task. All arms train on the same seeds, at
        three learning rates, and each counts at its best. The suite's tasks start from GRPO.
      </p>
      <ul className={styles.list} aria-label="Arms to compare">
        {arms.map((arm, place) => (
          <ArmRow
            key={place}
            arm={arm}
            label={place === 0 ? "Baseline" : `Arm ${place}`}
            calledNow={comparison?.arms[place].name}
            onChange={(changed) => onChange({ arms: arms.with(place, changed) })}
            onRemove={place === 0 ? undefined : () => onChange({ arms: arms.toSpliced(place, 1) })}
          />
        ))}
      </ul>
      <div className="row">
        <Select
          label="Add an arm"
          placeholder="Add an arm"
          value={undefined}
          options={[{ value: BLANK, label: "Settings that I type" }, ...suggestedArms(pageRegistry())]}
          onValueChange={(value) =>
            onChange({ arms: [...arms, { name: "", settings: value === BLANK ? "" : value }] })
          }
        />
      </div>
      <div className="row">
        <Choices<CompareDraft["on"]>
          label="Train on"
          value={on}
          options={[
            { value: "suite", label: "On the suite" },
            { value: "run", label: "On the open run" },
          ]}
          onValueChange={(on) => onChange({ on })}
        />
      </div>
      {on === "suite" ? (
        <Toggles
          label="Tasks"
          options={SUITE.map(({ name, title }) => ({ value: name, label: title }))}
          chosen={draft.tasks}
          onChange={(tasks) => onChange({ tasks })}
        />
      ) : (
        <p>
          Every arm begins with the settings that <b>{title}</b> began with. Changes made during that run are
          left out.
        </p>
      )}
      <Sizes
        keys={on === "suite" ? ["seeds", "seed"] : ["seeds", "seed", "steps"]}
        {...{ draft, onChange }}
      />
    </>
  );
}
