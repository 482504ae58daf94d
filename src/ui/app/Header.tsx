import {
  BookA,
  ChartLine,
  Ellipsis,
  FileSearch,
  FlaskConical,
  FolderOpen,
  Gauge,
  Grid3x3,
  Images,
  Keyboard,
  MessageSquareText,
  Moon,
  Presentation,
  Share2,
  SlidersHorizontal,
  Sun,
  type LucideIcon,
} from "lucide-react";
import type { ReactElement } from "react";
import { Button, IconButton, Menu, MenuItem, Tool } from "../kit";
import { LessonMenu } from "../learn/lessons/LessonMenu";
import { chooseTheme, useTheme } from "../kit/theme/theme";
import { BackendBadge } from "../lab/controls/BackendBadge";
import { Pickers } from "../lab/controls/Pickers";
import { openDialog, setPresenting, type DialogName } from "../state/screen";
import styles from "./header.module.css";

type Entry = readonly [dialog: DialogName, label: string, icon: LucideIcon];

const RESEARCH: readonly Entry[] = [
  ["gallery", "Reproduce the papers", Images],
  ["sweep", "Sweep settings and seeds", Grid3x3],
  ["logs", "Diagnose a training log", FileSearch],
];

const MORE: readonly Entry[] = [
  ["settings", "All settings", SlidersHorizontal],
  ["metrics", "All metrics", ChartLine],
  ["glossary", "Glossary", BookA],
  ["llm", "How this differs from an LLM", MessageSquareText],
  ["benchmark", "Benchmark this device", Gauge],
  ["keys", "Keyboard shortcuts", Keyboard],
];

function items(entries: readonly Entry[]): ReactElement[] {
  return entries.map(([dialog, label, icon]) => (
    <MenuItem key={dialog} icon={icon} onSelect={() => openDialog(dialog)}>
      {label}
    </MenuItem>
  ));
}

function Tools(): ReactElement {
  const dark = useTheme() === "dark";
  return (
    <>
      <Menu trigger={<Tool icon={FlaskConical}>Research</Tool>}>{items(RESEARCH)}</Menu>
      <Tool
        icon={Presentation}
        className={`${styles.minor} ${styles.present}`}
        title="Present"
        onClick={() => setPresenting(true)}
      >
        Present
      </Tool>
      <Tool icon={Share2} onClick={() => openDialog("share")}>
        Share
      </Tool>
      <Tool icon={FolderOpen} className={styles.minor} title="Open" onClick={() => openDialog("runs")}>
        Open
      </Tool>
      <IconButton
        icon={dark ? Sun : Moon}
        label={dark ? "Light theme" : "Dark theme"}
        onClick={() => chooseTheme(dark ? "light" : "dark")}
      />
      <Menu
        align="end"
        trigger={<Button variant="quiet" icon={Ellipsis} className="icon-button" aria-label="More" />}
      >
        {items(MORE)}
      </Menu>
    </>
  );
}

export function Header(): ReactElement {
  return (
    <header className={styles.header}>
      <h1>
        <img src="icon.svg" alt="" />
        Collapse Lab
      </h1>
      <div className={styles.lessons}>
        <LessonMenu />
      </div>
      <Pickers />
      <BackendBadge />
      <div className={styles.tools}>
        <Tools />
      </div>
    </header>
  );
}
