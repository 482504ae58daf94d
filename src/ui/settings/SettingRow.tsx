import { Undo2 } from "lucide-react";
import { useState, type ReactElement, type ReactNode } from "react";
import type { Config, Path } from "../../schema/config";
import type { Control } from "../../schema/experiment";
import { whyIdle } from "../../schema/idle";
import { PRESETS, type PresetName } from "../../schema/presets";
import { SETTINGS, type Setting } from "../../schema/settings";
import { allowedValues } from "../../schema/values";
import { Badge, Button, DraftField, Select, Switch } from "../kit";
import { lab, useLab, useLocked } from "../lab";
import { openDialog } from "../screen/view";
import { showValue } from "./words";

/** The lock that covers a setting. */
function controlOf(path: Path, preset: PresetName): Control {
  const { remedy, causes } = PRESETS[preset];
  if (path === "env" || path === "algorithm" || SETTINGS[path].type === "text") return "task";
  if (path in remedy.settings) return "remedy";
  return causes.some((cause) => cause.path === path) ? "causes" : "settings";
}

interface RowProps {
  label: string;
  help: string;
  restarts: boolean;
  facts: ReactNode;
  children: ReactNode;
}

export function Row({ label, help, restarts, facts, children }: RowProps): ReactElement {
  return (
    <div className="setting">
      <div>
        <h4 className="row">
          {label} {restarts && <Badge>restarts the run</Badge>}
        </h4>
        <p className="small muted">{help}</p>
        <p className="setting-facts">{facts}</p>
      </div>
      <div className="setting-control">{children}</div>
    </div>
  );
}

export function SettingRow({
  path,
  config,
  usual,
}: {
  path: Path;
  config: Config;
  usual: Config;
}): ReactElement {
  const setting: Setting = SETTINGS[path];
  const { label, help, live, upstream } = setting;
  const value = config[path];
  const disabled = useLocked(
    controlOf(
      path,
      useLab((state) => state.experiment.preset),
    ),
  );
  /** A refusal holds only for the settings that it was made under. */
  const [refused, setRefused] = useState<{ config: Config; reason?: string }>();
  const error = refused?.config === config && refused.reason;
  const idle = whyIdle(config, path);
  const apply = (given: unknown): string | undefined => {
    let refusal: string | undefined;
    lab.set({ [path]: given }, (reason) => (refusal = reason));
    return refusal;
  };
  const choose = (given: unknown): void => setRefused({ config, reason: apply(given) });
  const numeric = setting.type === "number" || setting.type === "integer";
  const facts = (
    <>
      <code>{path}</code>
      {upstream && (
        <span>
          upstream <code>{upstream}</code>
        </span>
      )}
      {numeric && <span>{allowedValues(setting)}</span>}
      {numeric && setting.paper !== undefined && <strong>paper: {setting.paper}</strong>}
    </>
  );
  return (
    <Row {...{ label, help, facts }} restarts={!live}>
      {setting.type === "boolean" && (
        <Switch {...{ label, disabled }} hideLabel checked={value === true} onCheckedChange={choose} />
      )}
      {setting.type === "choice" && (
        <Select
          {...{ label, disabled }}
          value={String(value)}
          options={setting.choices.map((choice) => ({ value: choice, label: choice }))}
          onValueChange={choose}
        />
      )}
      {numeric && <DraftField hideLabel {...{ label, disabled }} value={String(value)} onCommit={apply} />}
      {setting.type === "text" && (
        <Button size="small" disabled={disabled} onClick={() => openDialog("own")}>
          {value ? "Edit" : "Add"}
        </Button>
      )}
      {error && (
        <p className="field-error" role="alert">
          {error}
        </p>
      )}
      {idle && (
        <p
          className="setting-idle"
          data-changed={value !== usual[path]}
          role={value === usual[path] ? undefined : "status"}
        >
          No effect, because {idle}.
        </p>
      )}
      {value !== usual[path] && !disabled && (
        <Button variant="quiet" size="small" icon={Undo2} onClick={() => choose(usual[path])}>
          Back to {usual[path] === "" ? "the built-in ones" : showValue(usual[path])}
        </Button>
      )}
    </Row>
  );
}
