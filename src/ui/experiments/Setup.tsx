import type { ReactElement } from "react";
import type { Config } from "../../config";
import { settingOf } from "../../config/registry";
import { TextField } from "../kit";
import { suggestedAxis, type Draft, type DraftAxis } from "./draft";
import { aboutSetting, SettingLine, SettingPicker, Sizes, Toggles } from "./fields";
import styles from "./sweep.module.css";

interface AxisProps {
  axis: DraftAxis;
  onChange(axis: DraftAxis): void;
  onRemove(): void;
}

function AxisRow({ axis, onChange, onRemove }: AxisProps): ReactElement {
  const { path } = axis;
  const { setting, options, allowed } = aboutSetting(path);
  return (
    <SettingLine path={path} removal={`Stop varying ${path}`} onRemove={onRemove}>
      {options ? (
        <Toggles
          label={`Values of ${path}`}
          options={options}
          chosen={axis.values.split(", ")}
          onChange={(values) => onChange({ ...axis, values: values.join(", ") })}
        />
      ) : (
        <TextField
          hideLabel
          label={`Values of ${path}`}
          hint={allowed && `Between commas, each ${allowed}.`}
          value={axis.values}
          onValueChange={(values) => onChange({ ...axis, values })}
        />
      )}
      {setting?.live && (
        <TextField
          hideLabel
          label={`Vary ${path} from step`}
          placeholder="From step 0"
          inputMode="numeric"
          value={axis.step}
          onValueChange={(step) => onChange({ ...axis, step })}
        />
      )}
    </SettingLine>
  );
}

interface SetupProps {
  config: Config;
  draft: Draft;
  onChange(patch: Partial<Draft>): void;
}

export function Setup({ config, draft, onChange }: SetupProps): ReactElement {
  const { axes } = draft;
  return (
    <>
      <ul className={styles.list} aria-label="Settings to vary">
        {axes.map((axis, place) => (
          <AxisRow
            key={axis.path}
            axis={axis}
            onChange={(changed) => onChange({ axes: axes.with(place, changed) })}
            onRemove={() => onChange({ axes: axes.toSpliced(place, 1) })}
          />
        ))}
      </ul>
      <div className="row">
        <SettingPicker
          label="Vary a setting"
          configs={[config]}
          offers={(path) =>
            settingOf(config, path).type !== "text" && !axes.some((axis) => axis.path === path)
          }
          onPick={(path) => onChange({ axes: [...axes, suggestedAxis(path, config)] })}
        />
      </div>
      <Sizes keys={["seeds", "seed", "steps"]} {...{ draft, onChange }} />
    </>
  );
}
