import { Undo2 } from "lucide-react";
import { useState, type ReactElement, type ReactNode } from "react";
import type { Config, Path } from "../../../config";
import type { Control, Experiment } from "../../../formats/experiment";
import { whyIdle } from "../../../config/idle";
import { PRESETS, type PresetName } from "../../../config/presets";
import { type Setting } from "../../../config/settings";
import { allowedValues } from "../../../config/values";
import { settingOf, valueOf } from "../../../config/registry";
import { Badge, Button, DraftField, Select, Switch } from "../../kit";
import { lab, useLab, useLocked } from "../../state";
import { openDialog } from "../../state/screen";
import { RampButton, Ramps } from "./Ramps";
import styles from "./settings.module.css";
import { showValue } from "../../state/names";

/** These name files, code or a server that the page cannot reach. */
const BY_FLAG = /^(lm\.adapter|reward\.(functions|weights)|openenv\.reset)$/;

/** The lock that covers a setting. */
function controlOf(path: Path, { type }: Setting, preset: PresetName): Control {
  const { remedy, causes } = PRESETS[preset];
  if (path === "env" || path === "algorithm" || type === "text") return "task";
  if (path in remedy.settings) return "remedy";
  return causes.some((cause) => cause.path === path) ? "causes" : "settings";
}

interface RowProps {
  label: string;
  help: string;
  restarts: boolean;
  facts: ReactNode;
  children: ReactNode;
  /** Under both columns. */
  below?: ReactNode;
}

export function Row({ label, help, restarts, facts, children, below }: RowProps): ReactElement {
  return (
    <div className={styles.setting}>
      <div>
        <h4 className="row">
          {label} {restarts && <Badge>restarts the run</Badge>}
        </h4>
        <p className="small muted">{help}</p>
        <p className={styles.facts}>{facts}</p>
      </div>
      <div className={styles.control}>{children}</div>
      {below}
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
  const setting = settingOf(config, path);
  const { label, help, live, upstream } = setting;
  const [value, usualValue] = [valueOf(config, path), valueOf(usual, path)];
  const experiment = useLab((state) => state.experiment);
  const disabled = useLocked(controlOf(path, setting, experiment.preset));
  /** A refusal holds only until something is changed. */
  const [refused, setRefused] = useState<{ experiment: Experiment; reason?: string }>();
  const error = refused?.experiment === experiment && refused.reason;
  const idle = whyIdle(config, path);
  const apply = (given: unknown): string | undefined => {
    let refusal: string | undefined;
    lab.set({ [path]: given }, (reason) => (refusal = reason));
    return refusal;
  };
  const choose = (given: unknown): void => setRefused({ experiment, reason: apply(given) });
  const numeric = setting.type === "number" || setting.type === "integer";
  const ramped = numeric && live;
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
    <Row {...{ label, help, facts }} restarts={!live} below={ramped && <Ramps {...{ path, disabled }} />}>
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
      {numeric && <DraftField hideLabel {...{ label, disabled }} value={showValue(value)} onCommit={apply} />}
      {BY_FLAG.test(path) && <span className="small muted">On the command line only</span>}
      {setting.type === "text" && !BY_FLAG.test(path) && (
        <Button
          size="small"
          disabled={disabled}
          onClick={() => openDialog(path.startsWith("lm.") ? "model" : "own")}
        >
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
          className={styles.idle}
          data-changed={value !== usualValue}
          role={value === usualValue ? undefined : "status"}
        >
          No effect, because {idle}.
        </p>
      )}
      <div className="row">
        {ramped && !disabled && <RampButton path={path} />}
        {value !== usualValue && !disabled && (
          <Button variant="quiet" size="small" icon={Undo2} onClick={() => choose(usualValue)}>
            Back to {usualValue === "" ? "the built-in ones" : showValue(usualValue)}
          </Button>
        )}
      </div>
    </Row>
  );
}
