import { Dices, Undo2 } from "lucide-react";
import type { ReactElement } from "react";
import { planClaim, seedsOf } from "../../sweeps/claims/runs";
import {
  armsKeeping,
  isSchedule,
  isVariant,
  pairsOf,
  reproduceCommand,
  spelledSetting,
  splitSetting,
  type Changes,
  type SettingChange,
} from "../../sweeps/papers/changes";
import { timeWarning } from "../../sweeps/results/progress";
import type { Path } from "../../config";
import type { Seeds } from "../../sweeps/plan/runs";
import { aboutSetting, SettingLine, SettingPicker, Sizes } from "../experiments/fields";
import { Command, Warnings } from "../experiments/Notices";
import { Saved, type Listing } from "../experiments/Saved";
import sweepStyles from "../experiments/sweep.module.css";
import { Button, Callout, Select, TextField } from "../kit";
import styles from "./gallery.module.css";
import { showClaim } from "./store";
import type { ClaimView } from "./useClaim";

/** No arm has this name, since a colon ends an arm's name in a change. */
const EVERY_ARM = ":";

interface RowProps {
  arms: readonly string[];
  change: SettingChange;
  onChange(change: SettingChange): void;
  onRemove(): void;
}

function ChangeRow({ arms, change, onChange, onRemove }: RowProps): ReactElement {
  const { arm, path, value } = change;
  const { setting, options, allowed } = aboutSetting(path);
  const field = {
    label: `Value of ${path}`,
    value: String(value),
    onValueChange: (value: string) => onChange({ ...change, value }),
  };
  return (
    <SettingLine path={path} removal={`Undo the change of ${path}`} onRemove={onRemove}>
      {options ? (
        <Select {...field} options={options} />
      ) : (
        <TextField {...field} hideLabel rows={setting?.type === "text" ? 3 : 1} hint={allowed} />
      )}
      <Select
        label={`Arm in which ${path} changes`}
        value={arm ?? EVERY_ARM}
        options={[
          { value: EVERY_ARM, label: "In every arm" },
          ...arms.map((value) => ({ value, label: `In “${value}”` })),
        ]}
        onValueChange={(arm) => onChange({ ...change, arm: arm === EVERY_ARM ? undefined : arm })}
      />
    </SettingLine>
  );
}

/** Changes any setting of a claim, its seeds and its length, and lists what has been trained of it here. */
export function ChangesForm({ claim, typed, wanted, refusal }: ClaimView): ReactElement {
  const arms = Object.keys(claim.arms);
  const configs = planClaim(claim).arms.map(({ config }) => config);
  const set = typed.set ?? [];
  const change = (patch: Changes): void => showClaim(claim.id, { ...typed, ...patch });

  function listing(sweep: Seeds): Listing | false {
    if (!isVariant(sweep) || sweep.claim !== claim.id) return false;
    const title = `Trained here: ${sweep.words.join(", ") || "the claim as recorded"}`;
    return { title, runs: arms.length * sweep.seeds, show: () => showClaim(claim.id, sweep.changes) };
  }

  function addRow(path: Path): void {
    const shared = arms.findIndex((arm) => !armsKeeping(claim, path).includes(arm));
    const arm = shared < 0 ? arms[0] : undefined;
    change({ set: [...set, spelledSetting({ arm, path, value: configs[Math.max(0, shared)][path] })] });
  }

  const usual = seedsOf(claim);
  const sizes = {
    seed: typed.seed ?? String(usual[0]),
    seeds: typed.seeds ?? String(usual.length),
    steps: typed.steps ?? String(claim.setup.steps),
  };
  return (
    <section className={`stack ${styles.claimChanges}`} aria-label="Change it" tabIndex={-1}>
      <h4 className="eyebrow">Change it, and run it again</h4>
      <ul className={sweepStyles.list} aria-label="Changed settings">
        {set.map((text, place) => (
          <ChangeRow
            key={place}
            arms={arms}
            change={splitSetting(text.includes("=") ? text : `${text}=`)}
            onChange={(changed) => change({ set: set.with(place, spelledSetting(changed)) })}
            onRemove={() => change({ set: set.toSpliced(place, 1) })}
          />
        ))}
      </ul>
      <div className="row">
        <SettingPicker
          label="Change a setting"
          configs={configs}
          offers={(path) => !isSchedule(path)}
          onPick={addRow}
        />
        <Button
          icon={Dices}
          disabled={!wanted}
          onClick={() => change({ seed: String(seedsOf(wanted!.claim).at(-1)! + 1) })}
        >
          New seeds
        </Button>
        {pairsOf(typed).length > 0 && (
          <Button variant="quiet" icon={Undo2} onClick={() => showClaim(claim.id, {})}>
            Back to the recorded claim
          </Button>
        )}
      </div>
      <Sizes keys={["seeds", "seed", "steps"]} draft={sizes} onChange={change} />
      {refusal && <Callout mood="bad">{refusal}</Callout>}
      {wanted && <Warnings warnings={[timeWarning(wanted.plan) ?? [], wanted.warnings].flat()} />}
      {wanted && <Command command={reproduceCommand(wanted)} />}
      <Saved listing={listing} />
    </section>
  );
}
