import type { ReactElement } from "react";
import { useStore } from "zustand";
import { stepTime, workloadOf, type Trial } from "../../../messages/backend";
import { BACKENDS, type BackendChoice } from "../../../messages/report";
import { PRESETS } from "../../../config/presets";
import { Button, Choices, Popover } from "../../kit";
import { lab, useAbilities, useLab, useLocked } from "../../state";
import { runTrial, trialStore, useTrials } from "../../state/backendTrials";
import { offline } from "../../state/offline";
import styles from "./backend.module.css";

const ABOUT: Record<BackendChoice, { label: string; description: string }> = {
  auto: {
    label: "Automatic",
    description: "Whichever is faster for this policy on this device.",
  },
  wasm: { label: "WASM", description: "The processor." },
  webgpu: { label: "WebGPU", description: "The graphics card." },
  "wasm-plain": {
    label: "Plain WASM",
    description: "Stock TensorFlow.js operations: slow, and kept as a reference.",
  },
};

function optionOf(
  value: BackendChoice,
  trial?: Trial,
): { value: BackendChoice; label: string; description: string } {
  const { label, description } = ABOUT[value];
  const ms = value === "wasm" ? trial?.wasmMs : value === "webgpu" ? trial?.webgpuMs : undefined;
  const obstacle = value === "webgpu" && trial?.obstacle;
  return {
    value,
    label: ms === undefined ? label : `${label} · ${stepTime(ms)}`,
    description: obstacle ? `${description} It is not used, since ${obstacle}.` : description,
  };
}

/** Says whether the training is live, where it runs and why, and lets the user choose. */
export function BackendBadge(): ReactElement {
  const backend = useLab((state) => state.backend);
  const playing = useLab((state) => state.status === "playing");
  const recorded = useLab((state) => state.recorded);
  const idle = useLab(({ awaitsModel, status }) =>
    awaitsModel || status === "failed" || status === "paused" ? "Not started" : "Starting…",
  );
  const ready = useStore(offline, (state) => state.ready);
  const trigger = (
    <Button variant="quiet" className={styles.backend} data-playing={playing}>
      {recorded ? "Recorded" : backend ? `Live · ${ABOUT[backend.name].label}` : idle}
    </Button>
  );
  return (
    <Popover label="Backend" align="end" trigger={trigger}>
      {recorded ? <AboutRecording /> : <BackendChoices reason={backend?.reason} />}
      <p className="muted">
        {ready ? "The lab works offline in this browser." : "The lab is not ready for offline use."}
      </p>
    </Popover>
  );
}

function AboutRecording(): ReactElement {
  const { preset, config, seed } = useLab((state) => state.experiment);
  return (
    <p>
      <strong>
        This run was trained earlier, with {config["lm.model"]} on seed {seed}.
      </strong>{" "}
      {PRESETS[preset].summary}
    </p>
  );
}

function BackendChoices({ reason }: { reason?: string }): ReactElement {
  const { backend: choice, config } = useLab((state) => state.experiment);
  const started = useLab((state) => state.head >= 0);
  const { timing, failure } = useStore(trialStore);
  const trials = useTrials();
  const { replay } = useAbilities();
  const trial = replay ? trials[workloadOf(config)] : undefined;
  const disabled = useLocked("settings");
  return (
    <div className="stack">
      <p>
        {started && <strong>Every curve is trained in this tab, as you watch.</strong>} {reason}
      </p>
      <Choices
        label="Backend"
        layout="list"
        disabled={disabled}
        value={choice}
        options={BACKENDS.map((value) => optionOf(value, trial))}
        onValueChange={(chosen) => void lab.setBackend(chosen)}
      />
      <p className="muted" role="status">
        {failure ?? (timing ? "Timing both backends…" : "Choosing another restarts the run.")}
      </p>
      {replay && (
        <Button size="small" disabled={!started} onClick={() => timing || void runTrial(config)}>
          {trial ? "Time both again" : "Time both"}
        </Button>
      )}
    </div>
  );
}
