import { useState, type ReactElement } from "react";
import type { NumberSetting } from "../../../../envs/settings";
import type { Path } from "../../../config";
import { definitionOf, ownTitle } from "../../../config/environment";
import type { Preset } from "../../../config/presets/preset";
import { PRESETS } from "../../../config/presets";
import { SHARED_SETTINGS } from "../../../config/settings";
import { ArmName, Button, Hint, Popover, Slider, Switch } from "../../kit";
import {
  lab,
  useAbilities,
  useArms,
  useConfig,
  useEnvironment,
  useLab,
  useLocked,
  useRemedy,
} from "../../state";
import { showValue } from "../../state/names";
import { accent } from "./ArmChoice";
import { useSelectedArm } from "../../state/selected";
import { Pointable } from "../panels/Pointable";
import { openDialog, useScreen } from "../../state/screen";
import styles from "./transport.module.css";

/** The preset's main switch. */
export function Remedy(): ReactElement | null {
  const { label, on } = useRemedy();
  const { name, colour } = useSelectedArm();
  const disabled = useLocked("remedy");
  const alone = useArms().length === 1;
  if (useScreen((state) => state.unnamed)) return null;
  return (
    <Pointable spot="remedy" className={styles.remedy} style={accent(colour)}>
      <Switch {...{ label, disabled }} checked={on} onCheckedChange={lab.setRemedy} />
      <span className={styles.remedyTarget}>
        {alone ? (
          `${showValue(on)}: flip it to compare`
        ) : (
          <>
            {showValue(on)} in <ArmName index={colour}>{name}</ArmName>
          </>
        )}
      </span>
    </Pointable>
  );
}

/** Takes effect on letting go, so that a drag is one change of setting and not dozens. */
function Cause({ path, max: top }: Preset["causes"][number]): ReactElement {
  const { label, help, min, paper, type } = SHARED_SETTINGS[path] as NumberSetting;
  const set = useConfig()[path] as number;
  const disabled = useLocked("causes");
  const [dragged, setDragged] = useState<number>();
  const value = dragged ?? set;
  const shown = showValue(value, 3);
  const max = Math.max(top, set);
  return (
    <div
      className={styles.cause}
      onPointerUp={() => setDragged(undefined)}
      onKeyUp={() => setDragged(undefined)}
    >
      <Hint text={help}>
        <div className={styles.causeHead} aria-hidden>
          {label} <strong className="numeric">{shown}</strong>
        </div>
      </Hint>
      <Slider
        {...{ label, value, min, max, disabled }}
        step={type === "integer" ? 1 : 10 ** Math.floor(Math.log10(top / 20))}
        valueText={paper === undefined ? undefined : `${shown}; the paper has ${paper}`}
        marks={paper === undefined || paper > max ? [] : [{ value: paper, label: `paper ${paper}` }]}
        onValueChange={setDragged}
        onValueCommit={(committed) => lab.set({ [path]: committed })}
      />
    </div>
  );
}

function paperValue(path: Path): number | undefined {
  return (SHARED_SETTINGS[path] as NumberSetting).paper;
}

export function Causes(): ReactElement {
  const preset = useLab((state) => state.experiment.preset);
  const { colour } = useSelectedArm();
  const unnamed = useScreen((state) => state.unnamed);
  const env = useEnvironment();
  const { title, summary, settings } = PRESETS[preset];
  const causes = PRESETS[preset].causes.filter(({ path }) => path !== "outOfReach" || env.startOutOfReach);
  const config = useConfig();
  const { replay } = useAbilities();
  // An experiment's summary tells of its own task, and of no other.
  const asMade = !settings.env || (config.env === settings.env && !ownTitle(config));
  const staged =
    asMade && causes.some(({ path }) => (config[path] as number) > 2 * (paperValue(path) ?? Infinity));
  const about = (
    <button className={styles.causesNote}>
      <strong>{staged ? "Staged" : "Causes"}</strong>{" "}
      {staged ? `to fail in ${replay ? "seconds" : "minutes"}` : "to try out"}
    </button>
  );
  return (
    <Pointable spot="causes" className={styles.causes} style={accent(colour)}>
      {!unnamed && (
        <>
          <Popover label="About this experiment" side="top" trigger={about}>
            <h3>{title}</h3>
            <p>
              {asMade
                ? summary
                : `These settings were chosen for another task. On “${ownTitle(config) ?? definitionOf(config).title}”, the run may go quite differently.`}
            </p>
            {causes.map(({ path }) => (
              <p key={path} className="muted">
                <strong>{SHARED_SETTINGS[path].label}.</strong> {SHARED_SETTINGS[path].help}
              </p>
            ))}
          </Popover>
          {causes.map((cause) => (
            <Cause key={cause.path} {...cause} />
          ))}
        </>
      )}
      {unnamed && <Button onClick={() => openDialog("settings")}>All settings</Button>}
    </Pointable>
  );
}
