import { useEffect, useMemo, type ReactElement } from "react";
import { create } from "zustand";
import type { Comparison } from "../../schema/sweeps/comparison";
import { inScreenWords } from "../../schema/config/screenWords";
import type { Study } from "../../schema/sweeps/study";
import { Button, Callout, Choices, Dialog, type DialogProps } from "../kit";
import { useLab } from "../state";
import { armOf } from "../state/arms";
import { resumeSweep, sweeper, useSweep } from "./actions";
import { checked } from "./checked";
import { Command } from "./Command";
import { comparisonOf, FIRST_COMPARE_DRAFT } from "./compareDraft";
import { CompareSetup } from "./CompareSetup";
import { firstDraft, sweepOf } from "./draft";
import { Starter, Status } from "./Footers";
import { Results } from "./Results";
import { Saved, sweepTitle } from "./Saved";
import { Setup } from "./Setup";
import { idOf } from "./shelf";
import { clearForm, keepTyped, useTyped } from "./typed";
import { Warnings } from "./Warnings";
import styles from "./sweep.module.css";

type View = "sweep" | "compare" | "results" | "saved";

/** The dialog opens again where it was closed. */
const useView = create<{ readonly view?: View }>(() => ({}));
const setView = (view: View): void => useView.setState({ view });

async function start(study: Study): Promise<void> {
  if (!(await sweeper.open(study))) return;
  setView("results");
  await resumeSweep();
}

export function SweepDialog(props: DialogProps): ReactElement {
  const experiment = useLab((state) => state.experiment);
  const arm = useLab((state) => armOf(state.experiment, state.selected));
  const plan = useSweep((state) => state.plan);
  const problem = useSweep((state) => state.problem);
  const typed = useTyped();
  const draft = useMemo(() => ({ ...firstDraft(experiment), ...typed.sweep }), [typed, experiment]);
  const compareDraft = useMemo(() => ({ ...FIRST_COMPARE_DRAFT, ...typed.compare }), [typed]);
  const chosen = useView((state) => state.view);
  const view = chosen && (plan || chosen !== "results") ? chosen : plan ? "results" : "sweep";
  const form = view === "sweep" || view === "compare" ? view : undefined;
  const formed = useMemo(
    () =>
      checked(() =>
        form === "compare" ? comparisonOf(experiment, compareDraft) : sweepOf(experiment, arm, draft),
      ),
    [form, experiment, arm, draft, compareDraft],
  );
  useEffect(() => void sweeper.restore(), []);

  const views = [
    { value: "sweep", label: "New sweep" },
    { value: "compare", label: "Compare methods" },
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
          {form && Object.keys(typed[form]).length > 0 && (
            <Button variant="quiet" onClick={() => clearForm(form)}>
              Clear the form
            </Button>
          )}
        </>
      }
      footer={
        form ? <Starter {...formed} onStart={start} /> : view === "results" && plan && <Status plan={plan} />
      }
    >
      <div className={`stack ${styles.sweep}`}>
        {problem && <Callout mood="bad">{inScreenWords(problem)}</Callout>}
        {view === "sweep" && (
          <>
            <p>
              Each run starts like the arm <b>{arm.name}</b> of <b>{experiment.title}</b>, except in these
              settings:
            </p>
            <Setup config={experiment.config} draft={draft} onChange={(patch) => keepTyped("sweep", patch)} />
          </>
        )}
        {view === "compare" && (
          <CompareSetup
            title={experiment.title}
            draft={compareDraft}
            comparison={formed.study as Comparison | undefined}
            onChange={(patch) => keepTyped("compare", patch)}
          />
        )}
        {form && formed.plan && <Warnings plan={formed.plan} />}
        {form && formed.study && <Command sweep={formed.study} />}
        {view === "results" && plan && <Results key={idOf(plan.sweep)} plan={plan} />}
        {view === "saved" && <Saved onOpened={() => setView("results")} />}
      </div>
    </Dialog>
  );
}
