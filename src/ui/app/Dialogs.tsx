import { lazy, Suspense, type ComponentType, type ReactElement } from "react";
import type { DialogProps } from "../kit";
import { Guard } from "./Guard";
import { closeDialog, useScreen, type DialogName } from "../state/screen";

/** The component exported as `name`, fetched when it is first shown. */
function later<Name extends string>(
  name: Name,
  load: () => Promise<Record<Name, ComponentType<DialogProps>>>,
): ComponentType<DialogProps> {
  return lazy<ComponentType<DialogProps>>(async () => ({ default: (await load())[name] }));
}

const DIALOGS: Record<DialogName, ComponentType<DialogProps>> = {
  share: later("ShareDialog", () => import("../lab/share/ShareDialog")),
  runs: later("RunsDialog", () => import("./RunsDialog")),
  own: later("OwnDialog", () => import("../lab/own/OwnDialog")),
  model: later("ModelDialog", () => import("../lab/language/ModelDialog")),
  glossary: later("GlossaryDialog", () => import("../learn/GlossaryDialog")),
  llm: later("LlmDialog", () => import("../learn/LlmDialog")),
  slowMotion: later("SlowMotionDialog", () => import("../lab/inspect/SlowMotionDialog")),
  matchGame: later("MatchGameDialog", () => import("../lab/inspect/MatchGameDialog")),
  play: later("PlayDialog", () => import("../lab/inspect/PlayDialog")),
  context: later("ContextDialog", () => import("../lab/inspect/ContextDialog")),
  failure: later("FailureDialog", () => import("../lab/inspect/FailureDialog")),
  report: later("ReportDialog", () => import("../learn/lessons/ReportDialog")),
  benchmark: later("BenchmarkDialog", () => import("../experiments/BenchmarkDialog")),
  gallery: later("GalleryDialog", () => import("../papers/GalleryDialog")),
  sweep: later("SweepDialog", () => import("../experiments/SweepDialog")),
  logs: later("LogsDialog", () => import("../diagnose/LogsDialog")),
  settings: later("SettingsDialog", () => import("../lab/settings/SettingsDialog")),
  metrics: later("MetricsDialog", () => import("../lab/charts/MetricsDialog")),
  mechanism: later("MechanismDialog", () => import("../lab/panels/MechanismDialog")),
  ask: later("AskDialog", () => import("../lab/panels/AskDialog")),
  arms: later("ArmsDialog", () => import("../lab/controls/ArmsDialog")),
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
