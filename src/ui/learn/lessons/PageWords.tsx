import { Check, X } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Badge } from "../../kit";
import { useLab } from "../../state";
import { Terms } from "../../kit/Term";
import { director } from "./guide";
import type { Page } from "./lesson";
import { sightingIn, predictionAt, type MarkedPrediction } from "./notebook";
import type { Place } from "./place";
import styles from "./lessons.module.css";

export interface PageProps {
  page: Page;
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

export function PageWords({ page, place, waiting }: PageProps): ReactElement {
  const answers = useLab((state) => state.answers);
  const sighting = sightingIn(answers, page.id);
  const prediction = predictionAt(place.pages, place.position - 1, answers);
  if (page.kind !== "moment" || waiting || !sighting)
    return <Words lead={page.lead}>{page.isTyped ? page.text : <Terms text={page.text} />}</Words>;
  return (
    <span data-testid="finding" data-expected={sighting.expected}>
      {!page.search && <OwnStep step={place.step} />}
      <Words lead={sighting.headline}>
        <Terms text={sighting.text} /> {prediction && <Prediction {...prediction} />}
      </Words>
    </span>
  );
}
