import { lazy, Suspense, type ComponentType, type ReactElement } from "react";
import { ChartsPanel } from "./charts/ChartsPanel";
import { Button, useSingleClicks } from "./kit";
import { useLab, usePretrained } from "./lab";
import { WrittenPanel } from "./language/WrittenPanel";
import { LessonBar } from "./lessons/LessonBar";
import { DropZone } from "./logs/DropZone";
import { SaysPanel } from "./panels/SaysPanel";
import { VerdictPanel } from "./panels/VerdictPanel";
import { WhichPanel } from "./panels/WhichPanel";
import { WhyPanel } from "./panels/WhyPanel";
import { Dialogs } from "./screen/Dialogs";
import { Guard } from "./screen/Guard";
import { Header } from "./screen/Header";
import { Presenter } from "./screen/Presenter";
import "./screen/screen.css";
import "./screen/enlarged.css";
import { useShortcuts } from "./screen/shortcuts";
import { Toasts } from "./screen/Toasts";
import { focusPlay, Transport } from "./screen/Transport";
import { useScreen } from "./screen/view";
import { Banners } from "./share";

const Lobby = lazy(async () => ({ default: (await import("./language/Lobby")).Lobby }));

export function App(): ReactElement {
  const runId = useLab((state) => state.runId);
  const presenting = useScreen((state) => state.presenting);
  const pretrained = usePretrained();
  const awaitsModel = useLab((state) => state.awaitsModel);
  useShortcuts();
  useSingleClicks();
  const guarded = (Panel: ComponentType, place: number): ReactElement => (
    <Guard key={`${runId}/${place}`}>
      <Panel />
    </Guard>
  );
  return (
    <div className="app" data-presenting={presenting}>
      <Button className="skip" onClick={focusPlay}>
        Skip to the controls
      </Button>
      {!presenting && <Header />}
      <div className="guide">
        <LessonBar />
      </div>
      {awaitsModel ? (
        <Guard>
          <Suspense>
            <Lobby />
          </Suspense>
        </Guard>
      ) : (
        <main className="stage">
          {/* The controls lie at the foot of the screen, but the keyboard comes to them first. */}
          <Transport />
          {[pretrained ? WrittenPanel : SaysPanel, ChartsPanel].map(guarded)}
          <div className="details">{[VerdictPanel, WhichPanel, WhyPanel].map(guarded)}</div>
          {presenting && <Presenter />}
        </main>
      )}
      <Banners />
      <Toasts />
      <Dialogs />
      <DropZone />
    </div>
  );
}
