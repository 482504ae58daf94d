import { Component, lazy, Suspense, type ComponentType, type ReactElement, type ReactNode } from "react";
import type { DialogProps } from "../kit";
import { lab } from "../lab";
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
  glossary: later("GlossaryDialog", () => import("../learn/GlossaryDialog")),
  llm: later("LlmDialog", () => import("../learn/LlmDialog")),
  slowMotion: later("SlowMotionDialog", () => import("../inspect/SlowMotionDialog")),
  matchGame: later("MatchGameDialog", () => import("../inspect/MatchGameDialog")),
  play: later("PlayDialog", () => import("../inspect/PlayDialog")),
  failure: later("FailureDialog", () => import("../inspect/FailureDialog")),
  report: later("ReportDialog", () => import("../lessons/ReportDialog")),
  benchmark: later("BenchmarkDialog", () => import("../benchmark/BenchmarkDialog")),
  settings: later("SettingsDialog", () => import("../settings/SettingsDialog")),
  metrics: later("MetricsDialog", () => import("../charts/MetricsDialog")),
  mechanism: later("MechanismDialog", () => import("../panels/MechanismDialog")),
  ask: later("AskDialog", () => import("../panels/AskDialog")),
  arms: later("ArmsDialog", () => import("./ArmsDialog")),
  keys: later("KeysDialog", () => import("./KeysDialog")),
};

/** A dialog that cannot be fetched, as on a dropped connection, must not take the running page with it. */
class Guard extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidCatch({ message }: Error): void {
    closeDialog();
    lab.say(
      `That view could not be opened (${message}). The run is unharmed; reload the page to try again.`,
      "error",
    );
  }

  override render(): ReactNode {
    return this.state.failed ? null : this.props.children;
  }
}

/** The one dialog that is open. A closed one is not mounted, so it costs nothing while training. */
export function Dialogs(): ReactElement {
  const name = useScreen((state) => state.dialog);
  const Open = name && DIALOGS[name];
  return (
    <Guard key={name}>
      <Suspense>{Open && <Open open onOpenChange={closeDialog} />}</Suspense>
    </Guard>
  );
}
