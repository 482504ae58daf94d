import type { ReactElement } from "react";
import { ChartsPanel } from "./charts/ChartsPanel";
import { useSingleClicks } from "./kit";
import { useLab } from "./lab";
import { LessonBar } from "./lessons/LessonBar";
import { DropZone } from "./logs/DropZone";
import { SaysPanel } from "./panels/SaysPanel";
import { WhichPanel } from "./panels/WhichPanel";
import { WhyPanel } from "./panels/WhyPanel";
import { Dialogs } from "./screen/Dialogs";
import { Guard } from "./screen/Guard";
import { Header } from "./screen/Header";
import { Presenter } from "./screen/Presenter";
import "./screen/screen.css";
import { useShortcuts } from "./screen/shortcuts";
import { Toasts } from "./screen/Toasts";
import { Transport } from "./screen/Transport";
import { useScreen } from "./screen/view";
import { Banners } from "./share";

const PANELS = [SaysPanel, WhichPanel, ChartsPanel, WhyPanel];

export function App(): ReactElement {
  const runId = useLab((state) => state.runId);
  const presenting = useScreen((state) => state.presenting);
  useShortcuts();
  useSingleClicks();
  return (
    <div className="app" data-presenting={presenting}>
      {!presenting && <Header />}
      <div className="guide">
        <LessonBar />
      </div>
      <main className="stage">
        {PANELS.map((Panel, place) => (
          <Guard key={`${runId}/${place}`}>
            <Panel />
          </Guard>
        ))}
        {presenting && <Presenter />}
        <Transport />
      </main>
      <Banners />
      <Toasts />
      <Dialogs />
      <DropZone />
    </div>
  );
}
