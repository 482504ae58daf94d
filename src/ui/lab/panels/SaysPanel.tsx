import { Gamepad2, Pencil, ScanText, Settings2 } from "lucide-react";
import { useMemo, useState, type CSSProperties, type ReactElement } from "react";
import { clamp } from "../../../rl/stats";
import { definitionOf } from "../../../config/environment";
import type { Arm } from "../../../formats/experiment";
import type { GroupRecord, PolicyView } from "../../../messages/views";
import { Button, Pager, useSize } from "../../kit";
import { lab, useAbilities, useActivity, useArms, useEnvironment, useLab, useView } from "../../state";
import { useNoun } from "../../state/selected";
import { Opener, Panel } from "./Panel";
import { askAbout, useScreen } from "../../state/screen";
import { recurringIn } from "../drawing";
import { RunSource } from "../language/RunSource";
import { ClaimLegend } from "./ClaimLegend";
import { DraftCard, GroupCard } from "./GroupCard";
import { problemOf } from "./groups";
import { Waiting } from "./Waiting";
import styles from "./says.module.css";

/** The height that an episode needs for large type, in rem. */
const ROW_HEIGHT = 10.5;
const MOST_SHOWN = 4;
/** In a narrower window the panel is as tall as its episodes, so its height says nothing of the room. */
const ONE_SCREEN = matchMedia("(width >= 64rem)");

/** Those on which the choice matters come first. */
function groupsOf(view?: PolicyView): GroupRecord[] | undefined {
  return view?.groups.toSorted((a, b) => Number(a.outOfReach ?? 0) - Number(b.outOfReach ?? 0));
}

function ArmGroup({ arm, problem }: { arm: Arm; problem: number }): ReactElement | null {
  const { data } = useView("policy", arm.id);
  const activity = useActivity(arm.id);
  const isFreeText = !useAbilities().writePhrases;
  const recurring = useMemo(
    () => (data && isFreeText ? recurringIn(data.groups) : undefined),
    [data, isFreeText],
  );
  if (activity?.drafts?.some(({ text }) => text))
    return <DraftCard {...{ arm, activity, recurring }} group={problem} />;
  if (!data) return <Waiting arm={arm} />;
  // Arms may differ in how many problems a step draws.
  const group = groupsOf(data)![problem % data.groups.length];
  return <GroupCard {...{ arm, group, activity, recurring }} step={data.step} />;
}

export function SaysPanel(): ReactElement {
  const env = useEnvironment();
  const noun = useNoun();
  const task = useLab((state) => env.summary ?? definitionOf(state.experiment.config).summary);
  const arms = useArms();
  const present = useLab(() => (arms.find(({ id }) => lab.hasReached(id)) ?? arms[0]).id);
  const view = useView("policy", present).data;
  const groups = groupsOf(view);
  const can = useAbilities();
  const recordedSeed = useLab(({ recorded, experiment }) => (recorded ? experiment.seed : undefined));
  const note = recordedSeed === undefined ? arms.length === 1 && task : `Seed ${recordedSeed}, unedited.`;
  const [ref, { height, rem }] = useSize();
  const [first, setFirst] = useState(0);
  const enlarged = useScreen((state) => state.enlarged === "says");
  // In the whole window, the room goes to larger type.
  const fitting = Math.floor(height / rem / ROW_HEIGHT / arms.length / (enlarged ? 2 : 1));
  const room = ONE_SCREEN.matches ? clamp(fitting, 1, MOST_SHOWN) : 1;
  const count = groups?.length ?? 1;
  const shown = Math.min(room, count);
  const pages = Math.ceil(count / shown);
  const page = Math.floor(first / shown);
  const start = Math.min(page * shown, count - shown);
  const problems = Array.from({ length: shown }, (_, offset) => start + offset);
  const turnPage = (by: number): void => setFirst(((page + by + pages) % pages) * shown);
  const { lines, letters } = view?.reasoningSize ?? {};
  const measures = { "--lines": lines, "--letters": letters } as CSSProperties;
  const head = (
    <>
      {!can.startUnasked && <RunSource />}
      {can.writePhrases && <ClaimLegend />}
    </>
  );
  return (
    <Panel spot="says" className={styles.says} title="What it says" head={head} data-arms={arms.length}>
      {(note || !can.writePhrases) && (
        <div className={styles.under}>
          {note && <p className={styles.task}>{note}</p>}
          {/* The head has no room for it beside the run's source. */}
          {!can.writePhrases && <ClaimLegend recurring />}
        </div>
      )}
      <div ref={ref} className={styles.episodes} style={measures}>
        {problems.flatMap((problem) =>
          arms.map((arm) => <ArmGroup key={`${problem} ${arm.id}`} {...{ arm, problem }} />),
        )}
      </div>
      <div className="panel-foot">
        <Pager noun={noun} onTurn={turnPage}>
          {shown > 1 ? `${start + 1}–${start + shown}` : start + 1} of {count}
        </Pager>
        <span className="pushed" />
        {env.editor && (
          <Button
            size="small"
            variant="quiet"
            icon={Pencil}
            disabled={!groups}
            onClick={() => groups && askAbout(problemOf(env, groups[start]))}
          >
            Edit the {noun}
          </Button>
        )}
        {can.replay && (
          <Opener dialog="context" icon={ScanText}>
            Context
          </Opener>
        )}
        {can.replay && (
          <Opener dialog="play" icon={Gamepad2}>
            Try it
          </Opener>
        )}
        {!can.startUnasked && (
          <Opener dialog="model" icon={Settings2}>
            Model and prompt
          </Opener>
        )}
      </div>
    </Panel>
  );
}
