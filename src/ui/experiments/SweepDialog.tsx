import { useEffect, useMemo, type ReactElement } from "react";
import { create } from "zustand";
import { defaultMetrics, drawnMetrics } from "../../sweeps/results/outputs";
import { timeWarning } from "../../sweeps/results/progress";
import { inScreenWords } from "../../config/screenWords";
import { opening } from "../../formats/parseExperiment";
import type { Comparison } from "../../sweeps/plan/comparison";
import type { Plan, Seeds } from "../../sweeps/plan/runs";
import {
  commandOf,
  detailsOf,
  factorsOf,
  isStudy,
  parseStudy,
  planOf,
  runCount,
  titleOf,
  type Study,
} from "../../sweeps/plan/study";
import { warningsOf } from "../../sweeps/plan/warnings";
import { Button, Callout, Choices, Dialog, type DialogProps } from "../kit";
import { pageRegistry, useLab } from "../state";
import { armOf } from "../state/arms";
import { checked, trainSet, useRunSet } from "./actions";
import { comparisonOf, FIRST_COMPARE_DRAFT } from "./compareDraft";
import { CompareSetup } from "./CompareSetup";
import { firstDraft, sweepOf } from "./draft";
import { Command, Faults, Warnings } from "./Notices";
import { Results } from "./Results";
import { listSets, RunSet, useSets } from "./runSet";
import { Saved, type Listing } from "./Saved";
import { Setup } from "./Setup";
import { sizeText, StartButton, Status } from "./Status";
import styles from "./sweep.module.css";
import { clearForm, keepTyped, useTyped } from "./typed";

/** More arms than this are checked one by one on Start, and not at every keystroke. */
const ARMS_CHECKED_LIVE = 200;

type View = "sweep" | "compare" | "results" | "saved";

interface Place {
  readonly view?: View;
  /** The study under Results, and the metrics that were chosen for its figures. */
  readonly open?: Plan<Study>;
  readonly metrics: readonly string[];
  /** Why the last one could not be opened. */
  readonly refusal?: string;
}

/** The dialog opens again where it was closed. */
const usePlace = create<Place>(() => ({ metrics: [] }));

function show(study: Study, view?: View): Plan<Study> | undefined {
  const { value: open, refusal } = checked(() =>
    opening("This sweep", () => planOf(parseStudy(study, pageRegistry()))),
  );
  usePlace.setState({ refusal, ...(open && { open, view, metrics: defaultMetrics(study) }) });
  return open;
}

function start(study: Study): void {
  const plan = show(study, "results");
  if (plan) void trainSet(RunSet.of(plan), titleOf(study));
}

async function showLastUsed(): Promise<void> {
  await listSets();
  const [last] = useSets
    .getState()
    .saved.map(({ sweep }) => sweep)
    .filter(isStudy);
  const { open, view } = usePlace.getState();
  if (last && !open) show(last, view);
}

function listing(sweep: Seeds): Listing | false {
  if (!isStudy(sweep)) return false;
  return {
    title: titleOf(sweep),
    details: detailsOf(sweep),
    runs: runCount(sweep),
    show: () => show(sweep, "results"),
  };
}

export function SweepDialog(props: DialogProps): ReactElement {
  const experiment = useLab((state) => state.experiment);
  const arm = useLab((state) => armOf(state.experiment, state.selected));
  const { view: chosen, open, metrics, refusal } = usePlace();
  const drawn = useMemo(() => (open ? drawnMetrics(open, metrics) : []), [open, metrics]);
  const { set, ...state } = useRunSet(open, drawn);
  const typed = useTyped();
  const draft = useMemo(() => ({ ...firstDraft(experiment), ...typed.sweep }), [typed, experiment]);
  const compareDraft = useMemo(() => ({ ...FIRST_COMPARE_DRAFT, ...typed.compare }), [typed]);
  const view = chosen ?? (set ? "results" : "sweep");
  const form = view === "sweep" || view === "compare" ? view : undefined;
  const formed = useMemo(
    () =>
      checked(() => {
        const study =
          form === "compare" ? comparisonOf(experiment, compareDraft) : sweepOf(experiment, arm, draft);
        return {
          study,
          plan: runCount(study) / study.seeds <= ARMS_CHECKED_LIVE ? planOf(study) : undefined,
        };
      }),
    [form, experiment, arm, draft, compareDraft],
  );
  // What the form or the results are of.
  const { study, plan } =
    (form ? formed.value : view === "results" && { study: open?.sweep, plan: open }) || {};
  const warnings = useMemo(
    () => (plan ? [(form && timeWarning(plan)) ?? [], warningsOf(plan)].flat() : []),
    [plan, form],
  );
  const shown = view === "results" && set;
  const problem = refusal ?? (shown && state.problem);
  useEffect(() => void showLastUsed(), []);

  const views = [
    { value: "sweep", label: "New sweep" },
    { value: "compare", label: "Compare methods" },
    ...(set ? [{ value: "results", label: "Results" } as const] : []),
    { value: "saved", label: "Saved" },
  ] as const;
  const starter = (
    <>
      <p className={`${styles.status} ${study ? "numeric" : "field-error"}`} role="status">
        {study ? `${sizeText(factorsOf(study))} = ${sizeText([[runCount(study), "run"]])}` : formed.refusal}
      </p>
      <StartButton label="Start" onStart={study && (() => start(study))} />
    </>
  );
  return (
    <Dialog
      {...props}
      size="full"
      title="Sweep settings and seeds"
      description="Trains every combination on all cores. It goes on while this is closed, and after a reload it can be resumed."
      toolbar={
        <>
          <Choices<View>
            label="View"
            value={view}
            options={views}
            onValueChange={(view) => usePlace.setState({ view, refusal: undefined })}
          />
          {shown && <h3>{titleOf(set.plan.sweep)}</h3>}
          {form && Object.keys(typed[form]).length > 0 && (
            <Button variant="quiet" onClick={() => clearForm(form)}>
              Clear the form
            </Button>
          )}
        </>
      }
      footer={
        form
          ? starter
          : shown && <Status {...{ set, ...state }} title={titleOf(set.plan.sweep)} start="Start" />
      }
    >
      <div className={`stack ${styles.sweep}`}>
        {problem && <Callout mood="bad">{inScreenWords(problem, pageRegistry())}</Callout>}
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
            comparison={study as Comparison | undefined}
            onChange={(patch) => keepTyped("compare", patch)}
          />
        )}
        <Warnings warnings={warnings} />
        {shown && state.digests && (
          <>
            <Faults plan={set.plan} digests={state.digests} />
            <Results
              key={set.id}
              {...{ plan: set.plan, digests: state.digests, store: set, metrics }}
              onMetrics={(metrics) => usePlace.setState({ metrics })}
            />
          </>
        )}
        {study && <Command command={commandOf(study)} />}
        {view === "saved" && (
          <>
            <p className="muted">A sweep is kept in this browser from the moment it starts.</p>
            <Saved listing={listing} />
          </>
        )}
      </div>
    </Dialog>
  );
}
