import { lazy, Suspense, type ComponentType, type ReactElement } from "react";
import type { DialogProps } from "../kit";
import { Guard } from "./Guard";
import { closeDialog, useScreen, type DialogName } from "./view";

/** The component exported as `name`, fetched when it is first shown. */
function later<Name extends string>(
  name: Name,
  load: () => Promise<Record<Name, ComponentType<DialogProps>>>,
): ComponentType<DialogProps> {
  return lazy<ComponentType<DialogProps>>(async () => ({ default: (await load())[name] }));
}

const DIALOGS: Record<DialogName, ComponentType<DialogProps>> = {
  share: later("ShareDialog", () => import("../share/ShareDialog")),
  runs: later("RunsDialog", () => import("../share/RunsDialog")),
  own: later("OwnDialog", () => import("../own/OwnDialog")),
  model: later("ModelDialog", () => import("../language/ModelDialog")),
  glossary: later("GlossaryDialog", () => import("../learn/GlossaryDialog")),
  llm: later("LlmDialog", () => import("../learn/LlmDialog")),
  slowMotion: later("SlowMotionDialog", () => import("../inspect/SlowMotionDialog")),
  matchGame: later("MatchGameDialog", () => import("../inspect/MatchGameDialog")),
  play: later("PlayDialog", () => import("../inspect/PlayDialog")),
  context: later("ContextDialog", () => import("../inspect/ContextDialog")),
  failure: later("FailureDialog", () => import("../inspect/FailureDialog")),
  report: later("ReportDialog", () => import("../lessons/ReportDialog")),
  benchmark: later("BenchmarkDialog", () => import("../benchmark/BenchmarkDialog")),
  gallery: later("GalleryDialog", () => import("../gallery/GalleryDialog")),
  sweep: later("SweepDialog", () => import("../sweep/SweepDialog")),
  logs: later("LogsDialog", () => import("../logs/LogsDialog")),
  settings: later("SettingsDialog", () => import("../settings/SettingsDialog")),
  metrics: later("MetricsDialog", () => import("../charts/MetricsDialog")),
  mechanism: later("MechanismDialog", () => import("../panels/MechanismDialog")),
  ask: later("AskDialog", () => import("../panels/AskDialog")),
  arms: later("ArmsDialog", () => import("./ArmsDialog")),
  keys: later("KeysDialog", () => import("./KeysDialog")),
};

/** The one dialog that is open. A closed one is not mounted, so it costs nothing while training. */
export function Dialogs(): ReactElement {
  const name = useScreen((state) => state.dialog);
  const Open = name && DIALOGS[name];
  return (
    <Guard key={name} onFail={closeDialog}>
      <Suspense>{Open && <Open open onOpenChange={closeDialog} />}</Suspense>
    </Guard>
  );
}
