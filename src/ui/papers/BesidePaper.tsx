import { useCallback, useMemo, type ReactElement, type ReactNode } from "react";
import { readingOf } from "../../../claims/readings";
import type { Claim } from "../../sweeps/claims/claim";
import type { ClaimResults } from "../../sweeps/claims/runs";
import type { Look } from "../../analysis/figure";
import { overlayCaption, overlayFigure, sidesOf } from "../../sweeps/papers/figure";
import { creditOf } from "../../sweeps/papers/published";
import { Figure } from "../experiments/Figure";
import { Choices } from "../kit";
import { ClaimFigure } from "./ClaimFigure";
import styles from "./gallery.module.css";
import { useGallery } from "./store";

const LAYOUTS = [
  { value: "beside", label: "Side by side" },
  { value: "over", label: "Laid over each other" },
] as const;

function Captioned(props: { heading: string; note: string; children: ReactNode }): ReactElement {
  return (
    <figure className="stack" aria-label={props.heading}>
      <h4>{props.heading}</h4>
      {props.children}
      <figcaption className="small muted">{props.note}</figcaption>
    </figure>
  );
}

interface BesideProps {
  claim: Claim;
  results: ClaimResults;
  /** Under our figure. */
  caption: string;
}

/** Our figure and, where the paper has one, that too: side by side, or as shares of their start in one figure. */
export function BesidePaper({ claim, results, caption }: BesideProps): ReactElement {
  const layout = useGallery((state) => state.layout);
  const reading = readingOf(claim);
  const sides = useMemo(() => (reading ? sidesOf(claim, results, reading) : []), [claim, results, reading]);
  const overlay = useCallback(
    (look: Look) => overlayFigure(claim, results, reading!, look),
    [claim, results, reading],
  );
  const ours = (
    <Captioned heading="Ours" note={caption}>
      <ClaimFigure {...{ claim, results }} />
    </Captioned>
  );
  if (!reading) return ours;
  return (
    <div className="stack">
      <div className="row">
        <Choices<typeof layout>
          label="The paper’s figure and ours"
          value={layout}
          options={LAYOUTS}
          onValueChange={(layout) => useGallery.setState({ layout })}
        />
      </div>
      {layout === "over" ? (
        <Captioned heading="Ours over the paper’s" note={`${overlayCaption(claim)} ${creditOf(reading)}`}>
          <Figure draw={overlay} />
        </Captioned>
      ) : (
        <div className={styles.claimSides}>
          {sides.map(({ draw, ...side }) => (
            <Captioned key={side.heading} {...side}>
              <Figure draw={draw} />
            </Captioned>
          ))}
          {ours}
        </div>
      )}
    </div>
  );
}
