import { Check, X } from "lucide-react";
import type { ReactElement } from "react";
import type { Config, Path } from "../../schema/config";
import { SECTIONS, SETTINGS, type Setting } from "../../schema/settings";
import { allowedValues } from "../../schema/values";
import { Button, IconButton, Select, TextField } from "../kit";
import { suggestedAxis, type Draft, type DraftAxis } from "./draft";

interface AxisProps {
  axis: DraftAxis;
  onChange(axis: DraftAxis): void;
  onRemove(): void;
}

function ChoiceToggles({
  axis,
  onChange,
  choices,
}: Omit<AxisProps, "onRemove"> & { choices: readonly string[] }): ReactElement {
  const chosen = axis.values.split(", ");
  function toggle(choice: string): void {
    const values = choices.filter((other) => chosen.includes(other) !== (other === choice));
    onChange({ ...axis, values: values.join(", ") });
  }
  return (
    <div className="row sweep-choices" role="group" aria-label={`Values of ${axis.path}`}>
      {choices.map((choice) => (
        <Button
          key={choice}
          size="small"
          icon={chosen.includes(choice) ? Check : undefined}
          aria-pressed={chosen.includes(choice)}
          onClick={() => toggle(choice)}
        >
          {choice}
        </Button>
      ))}
    </div>
  );
}

function AxisRow({ axis, onChange, onRemove }: AxisProps): ReactElement {
  const { path } = axis;
  const setting: Setting = SETTINGS[path];
  const choices =
    setting.type === "choice" ? setting.choices : setting.type === "boolean" && ["false", "true"];
  return (
    <li className="sweep-axis">
      <div>
        <b>{setting.label}</b>
        <br />
        <code className="muted">{path}</code>
      </div>
      {choices ? (
        <ChoiceToggles {...{ axis, onChange, choices }} />
      ) : (
        <TextField
          hideLabel
          label={`Values of ${path}`}
          hint={`Between commas, each ${allowedValues(setting)}.`}
          value={axis.values}
          onValueChange={(values) => onChange({ ...axis, values })}
        />
      )}
      {setting.live && (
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

const SIZES = { seeds: "Seeds", seed: "First seed", steps: "Steps" } as const;

export function Setup({
  config,
  draft,
  onChange,
}: {
  config: Config;
  draft: Draft;
  onChange(draft: Draft): void;
}): ReactElement {
  const { axes } = draft;
  const options = SECTIONS.filter(({ env }) => !env || env === config.env).flatMap(({ title, paths }) =>
    paths
      .filter((path) => SETTINGS[path].type !== "text" && !axes.some((axis) => axis.path === path))
      .map((path) => ({ value: path, label: SETTINGS[path].label, description: `${title} · ${path}` })),
  );
  return (
    <>
      <ul className="sweep-list" aria-label="Settings to vary">
        {axes.map((axis, place) => (
          <AxisRow
            key={axis.path}
            axis={axis}
            onChange={(changed) => onChange({ ...draft, axes: axes.with(place, changed) })}
            onRemove={() => onChange({ ...draft, axes: axes.toSpliced(place, 1) })}
          />
        ))}
      </ul>
      <div className="row">
        <Select<Path>
          label="Vary a setting"
          placeholder={axes.length > 0 ? "Vary another setting" : "Vary a setting"}
          value={undefined}
          options={options}
          onValueChange={(path) => onChange({ ...draft, axes: [...axes, suggestedAxis(path, config)] })}
        />
      </div>
      <div className="sweep-sizes">
        {(Object.keys(SIZES) as (keyof typeof SIZES)[]).map((key) => (
          <TextField
            key={key}
            label={SIZES[key]}
            inputMode="numeric"
            value={draft[key]}
            onValueChange={(text) => onChange({ ...draft, [key]: text })}
          />
        ))}
      </div>
    </>
  );
}
