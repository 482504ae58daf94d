import type { ComponentType, ReactElement } from "react";
import { ChartsPanel } from "../lab/charts/ChartsPanel";
import { Button, useSingleClicks } from "../kit";
import { useLab } from "../state";
import { LessonBar } from "../learn/lessons/LessonBar";
import { DropZone } from "../diagnose/DropZone";
import { SaysPanel } from "../lab/panels/SaysPanel";
import { VerdictPanel } from "../lab/panels/VerdictPanel";
import { WhichPanel } from "../lab/panels/WhichPanel";
import { WhyPanel } from "../lab/panels/WhyPanel";
import { Dialogs } from "./Dialogs";
import { Guard } from "./Guard";
import { Header } from "./Header";
import { Presenter } from "./Presenter";
import { useShortcuts } from "./shortcuts";
import { Toasts } from "./Toasts";
import { focusPlay, Transport } from "../lab/controls/Transport";
import { useScreen } from "../state/screen";
import { Banners } from "../lab/share/Banners";
import styles from "./app.module.css";

export function App(): ReactElement {
  const runId = useLab((state) => state.runId);
  const presenting = useScreen((state) => state.presenting);
  useShortcuts();
  useSingleClicks();
  const guarded = (Panel: ComponentType, place: number): ReactElement => (
    <Guard key={`${runId}/${place}`}>
      <Panel />
    </Guard>
  );
  return (
    <div className={styles.app} data-presenting={presenting}>
      <Button className={styles.skip} onClick={focusPlay}>
        Skip to the controls
      </Button>
      {!presenting && <Header />}
      <div className={styles.guide}>
        <LessonBar />
      </div>
      <main className={styles.stage}>
        {/* The controls lie at the foot of the screen, but the keyboard comes to them first. */}
        <Transport />
        {[SaysPanel, ChartsPanel].map(guarded)}
        <div className={styles.details}>{[VerdictPanel, WhichPanel, WhyPanel].map(guarded)}</div>
        {presenting && <Presenter />}
      </main>
      <Banners />
      <Toasts />
      <Dialogs />
      <DropZone />
    </div>
  );
}
