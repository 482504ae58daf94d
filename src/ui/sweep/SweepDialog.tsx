import { Pause, Play, RotateCw } from "lucide-react";
import { useEffect, useMemo, useState, type ReactElement } from "react";
import { create } from "zustand";
import { timeLeft } from "../../analysis/sweep/progress";
import { isSettled } from "../../analysis/sweep/record";
import { InputError } from "../../schema/errors";
import { armCount, planOf, type Plan, type Sweep } from "../../schema/sweepPlan";
import { Bar, Button, Callout, Choices, Dialog, type DialogProps } from "../kit";
import { useLab } from "../lab";
import { armOf } from "../lab/arms";
import { resumeSweep, sweeper, useSweep } from "./actions";
import { Command } from "./Command";
import { firstDraft, sweepOf, type Draft } from "./draft";
import { Results } from "./Results";
import { Saved, sweepTitle } from "./Saved";
import { Setup } from "./Setup";
import { idOf } from "./shelf";
import "./sweep.css";

type View = "new" | "results" | "saved";

/** More arms than this are checked one by one on Start, and not at every keystroke. */
const ARMS_CHECKED_LIVE = 200;

/** What was typed, for as long as the lab has the same run open. */
const useTyped = create<{ readonly runId?: string; readonly draft?: Draft }>(() => ({}));

const count = (number: number, noun: string): string =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function checked(make: () => Sweep): { sweep?: Sweep; refusal?: string } {
  try {
    const sweep = make();
    if (armCount(sweep) <= ARMS_CHECKED_LIVE) planOf(sweep);
    return { sweep };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  }
}

function Status({ plan }: { plan: Plan }): ReactElement {
  const { digests, running, secondsLeft } = useSweep((state) => state);
  const total = plan.runs.length;
  const done = digests.filter(isSettled).length;
  const failed = digests.filter((digest) => digest?.status === "failed").length;
  const inHand = digests.reduce(
    (sum, digest) => sum + (digest?.status === "running" ? digest.lastStep + 1 : 0),
    0,
  );
  const ended = done + failed === total;
  const state = running ? "Running" : ended ? "Finished" : "Paused";
  return (
    <>
      <Bar share={(done + inHand / (plan.sweep.steps + 1)) / total} />
      <p className="small numeric sweep-status">
        <b role="status">{state}</b> · {done} of {count(total, "run")}
        {running && ` · ${timeLeft({ secondsLeft })}`}
      </p>
      {done < total && (
        <Button
          variant="primary"
          icon={running ? Pause : ended ? RotateCw : Play}
          onClick={() => void (running ? sweeper.pause() : resumeSweep())}
        >
          {running ? "Pause" : ended ? "Retry the failed" : "Resume"}
        </Button>
      )}
    </>
  );
}

export function SweepDialog(props: DialogProps): ReactElement {
  const experiment = useLab((state) => state.experiment);
  const runId = useLab((state) => state.runId);
  const arm = useLab((state) => armOf(state.experiment, state.selected));
  const plan = useSweep((state) => state.plan);
  const running = useSweep((state) => state.running);
  const problem = useSweep((state) => state.problem);
  const typed = useTyped((state) => (state.runId === runId ? state.draft : undefined));
  const draft = useMemo(() => typed ?? firstDraft(experiment), [typed, experiment]);
  const { sweep, refusal } = useMemo(
    () => checked(() => sweepOf(experiment, arm, draft)),
    [experiment, arm, draft],
  );
  const [chosen, setView] = useState<View>();
  const view = chosen ?? (plan ? "results" : "new");
  useEffect(() => void sweeper.restore(), []);

  async function start(): Promise<void> {
    if (!sweep || !(await sweeper.open(sweep))) return;
    setView("results");
    await resumeSweep();
  }

  const starter = (
    <>
      <p className={`sweep-size ${refusal ? "field-error" : "numeric"}`} role="status">
        {sweep
          ? `${count(armCount(sweep), "arm")} × ${count(sweep.seeds, "seed")} = ${count(armCount(sweep) * sweep.seeds, "run")}`
          : refusal}
      </p>
      <Button variant="primary" icon={Play} disabled={!sweep} onClick={() => void start()}>
        {running ? "Pause the other and start" : "Start"}
      </Button>
    </>
  );
  const views = [
    { value: "new", label: "New sweep" },
    ...(plan ? [{ value: "results", label: "Results" } as const] : []),
    { value: "saved", label: "Saved" },
  ] as const;
  return (
    <Dialog
      {...props}
      size="full"
      title="Sweep settings and seeds"
      description="Trains every combination on all cores. It goes on while this is closed, and after a reload it can be resumed."
      toolbar={
        <>
          <Choices<View> label="View" value={view} options={views} onValueChange={setView} />
          {view === "results" && plan && <h3>{sweepTitle(plan.sweep)}</h3>}
        </>
      }
      footer={view === "new" ? starter : plan && <Status plan={plan} />}
    >
      <div className="stack sweep">
        {problem && <Callout mood="bad">{problem}</Callout>}
        {view === "new" && (
          <>
            <p>
              Each run starts like the arm <b>{arm.name}</b> of <b>{experiment.title}</b>, except in these
              settings:
            </p>
            <Setup
              config={experiment.config}
              draft={draft}
              onChange={(draft) => useTyped.setState({ runId, draft })}
            />
            {sweep && <Command sweep={sweep} />}
          </>
        )}
        {view === "results" && plan && <Results key={idOf(plan.sweep)} plan={plan} />}
        {view === "saved" && <Saved onOpened={() => setView("results")} />}
      </div>
    </Dialog>
  );
}
