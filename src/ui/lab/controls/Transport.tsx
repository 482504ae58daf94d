import { Columns3, GitFork, Pause, Play, RotateCcw, Shuffle, StepForward } from "lucide-react";
import type { ReactElement } from "react";
import { MAX_ARMS } from "../../../formats/experiment";
import { PRESETS } from "../../../config/presets";
import { Button, Hint, IconButton, Select, Tool, type Option } from "../../kit";
import { lab, useArms, useLab, useLocked, type Speed } from "../../state";
import { ArmChoice } from "./ArmChoice";
import { Causes, Remedy } from "./ArmControls";
import { Pointable } from "../panels/Pointable";
import { Timeline } from "./Timeline";
import { openDialog, useScreen } from "../../state/screen";
import styles from "./transport.module.css";

const RATES = [2, 5, 10, 25];

function SpeedSelect(): ReactElement {
  const speed = useLab((state) => state.speed);
  const rates = [...new Set(typeof speed === "number" ? [...RATES, speed] : RATES)].sort((a, b) => a - b);
  const options: Option[] = [
    { value: "auto", label: "Paced", description: "Slow while a collapse forms, then quicker." },
    ...rates.map((rate) => ({ value: String(rate), label: `${rate} steps/s` })),
    { value: "max", label: "Flat out" },
  ];
  return (
    <Select
      label="Speed"
      value={String(speed)}
      options={options}
      onValueChange={(value) => lab.setSpeed(Number(value) || (value as Speed))}
    />
  );
}

export function togglePlay(): void {
  const { status, awaitsModel, recorded, cursor, head } = lab.store.getState();
  if (status === "playing") return lab.pause();
  if (awaitsModel && !recorded) return openDialog("model");
  if (recorded && cursor >= head) lab.setCursor(0);
  lab.play();
}

export function focusPlay(): void {
  document.getElementById("play")?.focus();
}

function PlayButton(): ReactElement {
  const playing = useLab((state) => state.status === "playing");
  return (
    <Pointable spot="play">
      <Button id="play" variant="primary" icon={playing ? Pause : Play} onClick={togglePlay}>
        {playing ? "Pause" : "Play"}
      </Button>
    </Pointable>
  );
}

function ArmBar(): ReactElement {
  const count = useArms().length;
  const locked = useLocked("arms");
  const unnamed = useScreen((state) => state.unnamed);
  const filters = useLab((state) => "filter.enabled" in PRESETS[state.experiment.preset].remedy.settings);
  const seeds = useLab((state) => state.experiment.seeds);
  return (
    <Pointable spot="arms" className={styles.armBar} data-arms={count}>
      <ArmChoice />
      {count < MAX_ARMS && (
        <>
          <Hint text="Fork here: adds an arm that shares the selected one's past up to the cursor.">
            <Tool size="small" icon={GitFork} disabled={locked} onClick={() => lab.fork()}>
              Fork here
            </Tool>
          </Hint>
          {filters && !unnamed && (
            <Hint text="Random control: adds an arm that keeps as many groups as the filter, but at random.">
              <Tool size="small" icon={Shuffle} disabled={locked} onClick={() => lab.forkRandomControl()}>
                Random control
              </Tool>
            </Hint>
          )}
        </>
      )}
      <Tool
        size="small"
        icon={Columns3}
        className="pushed"
        title="Compare"
        onClick={() => openDialog("arms")}
      >
        Compare{seeds > 1 && ` · ${seeds} seeds`}
      </Tool>
    </Pointable>
  );
}

export function Transport(): ReactElement {
  return (
    <section className={styles.transport} aria-label="Controls">
      <div className={styles.dock}>
        <PlayButton />
        <Remedy />
        <Pointable spot="timeline" className={styles.time}>
          <IconButton icon={RotateCcw} label="Reset" onClick={() => lab.reset()} />
          <IconButton icon={StepForward} label="One step" data-repeats onClick={() => lab.step()} />
          <Timeline />
          <SpeedSelect />
        </Pointable>
      </div>
      <ArmBar />
      <Causes />
    </section>
  );
}
