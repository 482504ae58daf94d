import type { ReactElement } from "react";
import { BACKENDS, type BackendChoice } from "../../schema/report";
import { Button, Choices, Popover } from "../kit";
import { lab, useLab, useLocked } from "../lab";

const ABOUT: Record<BackendChoice, { label: string; description: string }> = {
  auto: {
    label: "Automatic",
    description: "WebGPU where a graphics card proves right and quick, and otherwise WASM.",
  },
  wasm: { label: "WASM", description: "The processor, with tuned SIMD kernels." },
  webgpu: { label: "WebGPU", description: "The graphics card." },
  "wasm-plain": {
    label: "Plain WASM",
    description: "Stock TensorFlow.js operations: slow, and kept as a reference.",
  },
};

/** Says that the training is real, where it runs and why, and lets the user choose. */
export function BackendBadge(): ReactElement {
  const backend = useLab((state) => state.backend);
  const choice = useLab((state) => state.experiment.backend);
  const playing = useLab((state) => state.status === "playing");
  const disabled = useLocked("settings");
  const trigger = (
    <Button variant="quiet" className="backend" data-playing={playing}>
      {backend ? `Live · ${ABOUT[backend.name].label}` : "Starting…"}
    </Button>
  );
  return (
    <Popover label="Backend" align="end" trigger={trigger}>
      <div className="stack">
        <p>
          <strong>Every curve is trained in this tab, as you watch.</strong> {backend?.reason}
        </p>
        <Choices
          label="Backend"
          layout="list"
          disabled={disabled}
          value={choice}
          options={BACKENDS.map((value) => ({ value, ...ABOUT[value] }))}
          onValueChange={lab.setBackend}
        />
        <p className="muted">Choosing another restarts the run.</p>
      </div>
    </Popover>
  );
}
