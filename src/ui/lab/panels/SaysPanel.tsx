import { ChevronLeft, ChevronRight, Gamepad2, Pencil, ScanText } from "lucide-react";
import { useState, type CSSProperties, type ReactElement } from "react";
import { clamp } from "../../../rl/stats";
import { definitionOf } from "../../../schema/config/environment";
import type { Arm } from "../../../schema/formats/experiment";
import { Button, IconButton, useSize } from "../../kit";
import { lab, useArms, useEnvironment, useLab, useView } from "../../state";
import { useNoun } from "../../state/selected";
import { Panel } from "./Panel";
import { askAbout, openDialog, useScreen } from "../../state/screen";
import { ClaimLegend } from "./ClaimLegend";
import { EpisodeCard } from "./EpisodeCard";
import { Waiting } from "./Waiting";
import styles from "./says.module.css";

/** The height that an episode needs for large type, in rem. */
const ROW_HEIGHT = 10.5;
const MOST_SHOWN = 4;
/** In a narrower window the panel is as tall as its episodes, so its height says nothing of the room. */
const ONE_SCREEN = matchMedia("(width >= 64rem)");

function ArmEpisode({ arm, problem }: { arm: Arm; problem: number }): ReactElement {
  const { data } = useView("policy", arm.id);
  if (data) return <EpisodeCard arm={arm} step={data.step} episode={data.episodes[problem]} />;
  return <Waiting arm={arm} />;
}

export function SaysPanel(): ReactElement {
  const env = useEnvironment();
  const noun = useNoun();
  const task = useLab((state) => env.summary ?? definitionOf(state.experiment.config).summary);
  const arms = useArms();
  const present = useLab(() => (arms.find(({ id }) => lab.hasReached(id)) ?? arms[0]).id);
  const { episodes, reasoningSize } = useView("policy", present).data ?? {};
  const [ref, { height, rem }] = useSize();
  const [first, setFirst] = useState(0);
  const enlarged = useScreen((state) => state.enlarged === "says");
  // In the whole window, the room goes to larger type.
  const fitting = Math.floor(height / rem / ROW_HEIGHT / arms.length / (enlarged ? 2 : 1));
  const room = ONE_SCREEN.matches ? clamp(fitting, 1, MOST_SHOWN) : 1;
  const count = episodes?.length ?? room;
  const shown = Math.min(room, count);
  const pages = Math.ceil(count / shown);
  const page = Math.floor(first / shown);
  const start = Math.min(page * shown, count - shown);
  const problems = Array.from({ length: shown }, (_, offset) => start + offset);
  const turnPage = (by: number): void => setFirst(((page + by + pages) % pages) * shown);
  const measures = { "--lines": reasoningSize?.lines, "--letters": reasoningSize?.letters } as CSSProperties;
  return (
    <Panel
      spot="says"
      className={styles.says}
      title="What it says"
      head={<ClaimLegend />}
      data-arms={arms.length}
    >
      {arms.length === 1 && <p className={styles.task}>{task}</p>}
      <div ref={ref} className={styles.episodes} style={measures}>
        {problems.flatMap((problem) =>
          arms.map((arm) => <ArmEpisode key={`${problem} ${arm.id}`} {...{ arm, problem }} />),
        )}
      </div>
      <div className="panel-foot">
        <IconButton
          icon={ChevronLeft}
          data-repeats
          size="small"
          label={`Previous ${noun}`}
          onClick={() => turnPage(-1)}
        />
        <span className={`${styles.page} numeric`} aria-live="polite">
          {noun} {shown > 1 ? `${start + 1}–${start + shown}` : start + 1} of {count}
        </span>
        <IconButton
          icon={ChevronRight}
          data-repeats
          size="small"
          label={`Next ${noun}`}
          onClick={() => turnPage(1)}
        />
        <span className="pushed" />
        {env.editor && (
          <Button
            size="small"
            variant="quiet"
            icon={Pencil}
            disabled={!episodes}
            onClick={() => askAbout(episodes?.[problems[0]].turns[0].state)}
          >
            Edit the {noun}
          </Button>
        )}
        <Button size="small" variant="quiet" icon={ScanText} onClick={() => openDialog("context")}>
          Context
        </Button>
        <Button size="small" variant="quiet" icon={Gamepad2} onClick={() => openDialog("play")}>
          Try it
        </Button>
      </div>
    </Panel>
  );
}
