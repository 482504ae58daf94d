import { Check, X } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Badge } from "../../kit";
import { useLab } from "../../state";
import { Terms } from "../../kit/Term";
import { director } from "./guide";
import type { MomentPage, Page } from "./lesson";
import { sightingIn, predictionAt, type MarkedPrediction } from "./notebook";
import type { Place } from "./place";
import styles from "./lessons.module.css";

export interface PageProps<Kind extends Page = Page> {
  page: Kind;
  place: Place;
  /** See `Director.isWaiting`. */
  waiting: boolean;
}

export function Words({ lead, children }: { lead: string; children: ReactNode }): ReactElement {
  return (
    <>
      <strong>{lead}</strong> {children}
    </>
  );
}

/** While the readouts show another step than the finding's, it says its own, and offers the way back. */
function OwnStep({ step }: { step: number }): ReactElement | null {
  if (useLab((state) => state.cursor === step)) return null;
  return (
    <>
      <button type="button" className={styles.step} onClick={() => director.showMoment()}>
        At step {step}:
      </button>{" "}
    </>
  );
}

/** What the student said, and whether the run bore it out. */
function Prediction({ chosen, right }: MarkedPrediction): ReactElement {
  if (right === undefined) return <Badge>You said: {chosen}</Badge>;
  return (
    <Badge mood={right ? "good" : "warn"}>
      {right ? <Check aria-hidden /> : <X role="img" aria-label="Not so." />}
      {right ? "As you said" : `You said: ${chosen}`}
    </Badge>
  );
}

function MomentWords({ page, place, waiting }: PageProps<MomentPage>): ReactElement {
  const answers = useLab((state) => state.answers);
  const finding = sightingIn(answers, page.id);
  const prediction = predictionAt(place.pages, place.position - 1, answers);
  if (waiting || !finding)
    return (
      <Words lead="Watch.">
        <Terms text={page.watch ?? `The run is on its way to step ${place.step}.`} />
      </Words>
    );
  return (
    <span data-testid="finding" data-expected={finding.expected}>
      {!page.search && <OwnStep step={place.step} />}
      <Words lead={finding.headline}>
        <Terms text={finding.text} /> {prediction && <Prediction {...prediction} />}
      </Words>
    </span>
  );
}

export function PageWords({ page, place, waiting }: PageProps): ReactElement {
  switch (page.kind) {
    case "choice":
    case "write":
      return (
        <Words lead={page.lead}>{"teachers" in page ? page.question : <Terms text={page.question} />}</Words>
      );
    case "moment":
      return <MomentWords {...{ page, place, waiting }} />;
    case "note":
      return (
        <Words lead={page.headline}>
          <Terms text={page.text} />
        </Words>
      );
    case "end":
      return (
        <Words lead="Done.">
          Your answers and figures are in your report. The run is still live, so try the controls on it.
        </Words>
      );
  }
}
