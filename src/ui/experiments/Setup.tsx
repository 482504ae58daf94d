import { X } from "lucide-react";
import type { ReactElement } from "react";
import type { Config, Path } from "../../schema/config";
import { SECTIONS, SETTINGS, type Setting } from "../../schema/settings";
import { allowedValues } from "../../schema/config/values";
import { IconButton, Select, TextField } from "../kit";
import { suggestedAxis, type Draft, type DraftAxis } from "./draft";
import { Sizes, Toggles } from "./fields";
import styles from "./sweep.module.css";

interface AxisProps {
  axis: DraftAxis;
  onChange(axis: DraftAxis): void;
  onRemove(): void;
}

function AxisRow({ axis, onChange, onRemove }: AxisProps): ReactElement {
  const { path } = axis;
  // What was typed outlives a reload, and so may name a setting of a module that is no longer loaded.
  const setting = SETTINGS[path] as Setting | undefined;
  const choices =
    setting?.type === "choice" ? setting.choices : setting?.type === "boolean" && ["false", "true"];
  return (
    <li className={styles.axis}>
      <div>
        <b>{setting?.label ?? "Unknown setting"}</b>
        <br />
        <code className="muted">{path}</code>
      </div>
      {choices ? (
        <Toggles
          label={`Values of ${path}`}
          options={choices.map((value) => ({ value, label: value }))}
          chosen={axis.values.split(", ")}
          onChange={(values) => onChange({ ...axis, values: values.join(", ") })}
        />
      ) : (
        <TextField
          hideLabel
          label={`Values of ${path}`}
          hint={setting && `Between commas, each ${allowedValues(setting)}.`}
          value={axis.values}
          onValueChange={(values) => onChange({ ...axis, values })}
        />
      )}
      {setting?.live && (
        <TextField
          hideLabel
          className="sweep-from"
          label={`Vary ${path} from step`}
          placeholder="From step 0"
          inputMode="numeric"
          value={axis.step}
          onValueChange={(step) => onChange({ ...axis, step })}
        />
      )}
      <IconButton icon={X} label={`Stop varying ${path}`} onClick={onRemove} />
    </li>
  );
}

export function Setup({
  config,
  draft,
  onChange,
}: {
  config: Config;
  draft: Draft;
  onChange(patch: Partial<Draft>): void;
}): ReactElement {
  const { axes } = draft;
  const options = SECTIONS.filter(({ env }) => !env || env === config.env).flatMap(({ title, paths }) =>
    paths
      .filter((path) => SETTINGS[path].type !== "text" && !axes.some((axis) => axis.path === path))
      .map((path) => ({ value: path, label: SETTINGS[path].label, description: `${title} · ${path}` })),
  );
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
        <Select<Path>
          label="Vary a setting"
          placeholder={axes.length > 0 ? "Vary another setting" : "Vary a setting"}
          value={undefined}
          options={options}
          onValueChange={(path) => onChange({ axes: [...axes, suggestedAxis(path, config)] })}
        />
      </div>
      <Sizes keys={["seeds", "seed", "steps"]} {...{ draft, onChange }} />
    </>
  );
}
