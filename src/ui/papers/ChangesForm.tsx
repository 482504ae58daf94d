import { Dices, Undo2, X } from "lucide-react";
import type { ReactElement } from "react";
import type { Claim } from "../../analysis/claims/claim";
import { jobOf, seedsOf } from "../../analysis/claims/runs";
import {
  armsKeeping,
  isSchedule,
  pairsOf,
  reproduceCommand,
  spelledSetting,
  splitSetting,
  type Changes,
  type SettingChange,
} from "../../analysis/papers/changes";
import type { Config, Path } from "../../schema/config";
import { inScreenWords } from "../../schema/config/screenWords";
import { allowedValues } from "../../schema/config/values";
import { SECTIONS, SETTINGS, type Setting } from "../../schema/settings";
import { Button, Callout, IconButton, Select, TextField } from "../kit";
import { CommandLine } from "../experiments/Command";
import { Sizes } from "../experiments/fields";
import { keepChanges, NO_CHANGES, type Checked } from "./typed";
import galleryStyles from "./gallery.module.css";
import sweepStyles from "../experiments/sweep.module.css";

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
  // A link may name any setting.
  const setting = Object.hasOwn(SETTINGS, path) ? (SETTINGS[path as Path] as Setting) : undefined;
  const choices =
    setting?.type === "choice" ? setting.choices : setting?.type === "boolean" && ["false", "true"];
  const field = {
    label: `Value of ${path}`,
    value: String(value),
    onValueChange: (value: string) => onChange({ ...change, value }),
  };
  return (
    <li className={galleryStyles.claimChange}>
      <div>
        <b>{setting?.label ?? "Unknown setting"}</b>
        <br />
        <code className="muted">{path}</code>
      </div>
      {choices ? (
        <Select {...field} options={choices.map((value) => ({ value, label: value }))} />
      ) : (
        <TextField
          {...field}
          hideLabel
          rows={setting?.type === "text" ? 3 : 1}
          hint={setting && allowedValues(setting)}
        />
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
      <IconButton icon={X} label={`Undo the change of ${path}`} onClick={onRemove} />
    </li>
  );
}

interface FormProps {
  /** As recorded. */
  claim: Claim;
  typed: Changes;
  checked: Checked;
}

/** Changes any setting of a claim, its seeds and its length. */
export function ChangesForm({ claim, typed, checked: { variant, refusal } }: FormProps): ReactElement {
  const arms = Object.keys(claim.arms);
  const configs: Config[] = arms.map((arm) => jobOf(claim, arm, 0).config);
  const set = typed.set ?? [];
  const change = (patch: Changes): void => keepChanges(claim.id, { ...typed, ...patch });
  const options = SECTIONS.filter(({ env }) => !env || configs.some((each) => each.env === env)).flatMap(
    ({ title, paths }) =>
      paths
        .filter((path) => !isSchedule(path))
        .map((path) => ({ value: path, label: SETTINGS[path].label, description: `${title} · ${path}` })),
  );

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
    <section className={`stack ${galleryStyles.claimChanges}`} aria-label="Change it" tabIndex={-1}>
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
        <Select<Path>
          label="Change a setting"
          placeholder="Change a setting"
          value={undefined}
          options={options}
          onValueChange={addRow}
        />
        <Button
          icon={Dices}
          disabled={!variant}
          onClick={() => change({ seed: String(seedsOf(variant!.claim).at(-1)! + 1) })}
        >
          New seeds
        </Button>
        {pairsOf(typed).length > 0 && (
          <Button variant="quiet" icon={Undo2} onClick={() => keepChanges(claim.id, NO_CHANGES)}>
            Back to the recorded claim
          </Button>
        )}
      </div>
      <Sizes keys={["seeds", "seed", "steps"]} draft={sizes} onChange={change} />
      {refusal && <Callout mood="bad">{refusal}</Callout>}
      {variant?.warnings.map((warning) => (
        <Callout key={warning} mood="warn">
          {inScreenWords(warning)}
        </Callout>
      ))}
      {variant && <CommandLine title="The same on the command line" command={reproduceCommand(variant)} />}
    </section>
  );
}
