import { useMemo, type ReactElement, type ReactNode } from "react";
import type { Claim } from "../../analysis/claims/claim";
import type { Results } from "../../analysis/claims/runs";
import {
  hasPlanes,
  overlayCaption,
  overlayFigure,
  paperFigure,
  planesFigure,
  type Look,
} from "../../analysis/papers/figure";
import { panelsNotInPaper } from "../../analysis/papers/panels";
import { creditOf, type Reading } from "../../analysis/papers/reading";
import { Choices, useSize } from "../kit";
import { useTheme } from "../kit/theme/theme";
import { ClaimFigure, figureWidth, mostColumns } from "./ClaimFigure";
import { useGallery } from "./store";
import styles from "./gallery.module.css";

const LAYOUTS = [
  { value: "beside", label: "Side by side" },
  { value: "over", label: "Laid over each other" },
] as const;

/** A figure with as many panels to a row as fit. `draw` must be stable. */
function Fitted({ draw }: { draw(look: Look): string }): ReactElement {
  const theme = useTheme();
  const [ref, size] = useSize();
  const columns = Math.min(3, mostColumns(size));
  const markup = useMemo(() => ({ __html: draw({ theme, columns }) }), [draw, theme, columns]);
  return (
    <div ref={ref}>
      <div
        className={styles.claimFigure}
        style={figureWidth(markup.__html)}
        dangerouslySetInnerHTML={markup}
      />
    </div>
  );
}

interface BesideProps {
  claim: Claim;
  results: Results;
  reading: Reading;
  /** Under our figure. */
  caption: ReactNode;
}

/** The paper's figure and ours, side by side or as shares of their start in one figure. */
export function BesidePaper({ claim, results, reading, caption }: BesideProps): ReactElement {
  const layout = useGallery((state) => state.layout);
  const theirs = useMemo(() => (look: Look) => paperFigure(claim, reading, look), [claim, reading]);
  const { overlay, planes } = useMemo(
    () => ({
      overlay: (look: Look) => overlayFigure(claim, results, reading, look),
      planes: (look: Look) => planesFigure(claim, results, look),
    }),
    [claim, results, reading],
  );
  const lacking = hasPlanes(claim) ? [] : panelsNotInPaper(claim);
  const ours = (
    <figure className="stack" aria-label="Ours" data-below={hasPlanes(claim)}>
      <h4>Ours</h4>
      <ClaimFigure {...{ claim, results }} />
      <figcaption className="small muted">{caption}</figcaption>
    </figure>
  );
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
        <figure className="stack" aria-label="Ours over the paper’s">
          <Fitted draw={overlay} />
          <figcaption className="small muted">
            {overlayCaption(claim)} {creditOf(reading)}
          </figcaption>
        </figure>
      ) : (
        <div className={styles.claimSides}>
          <figure className="stack" aria-label="The paper’s">
            <h4>The paper’s, read from the figure</h4>
            <Fitted draw={theirs} />
            <figcaption className="small muted">
              {lacking.length > 0 && `It has no panel for: ${lacking.join(", ")}. `}
              {creditOf(reading)}
            </figcaption>
          </figure>
          {hasPlanes(claim) && (
            <figure className="stack" aria-label="Ours, in its axes">
              <h4>Ours, in its axes</h4>
              <Fitted draw={planes} />
            </figure>
          )}
          {ours}
        </div>
      )}
    </div>
  );
}
