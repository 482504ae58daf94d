import { ArrowRight } from "lucide-react";
import type { ReactElement } from "react";
import { FIGURE_5 } from "../../../claims";
import type { Recorded } from "../../sweeps/claims/runs";
import { judge } from "../../sweeps/claims/verdict";
import { originText } from "../../sweeps/claims/words";
import { Button, Card, Choices } from "../kit";
import { BesidePaper } from "./BesidePaper";
import { showClaim, useGallery } from "./store";
import { StagingBadge, VerdictBadge } from "./VerdictBadge";
import { WatchButton } from "./WatchButton";
import styles from "./gallery.module.css";

const OPTIONS = Object.keys(FIGURE_5).map((value) => ({ value, label: value }));

/** RAGEN-2's Fig. 5 beside each of our attempts at it. */
export function Headline({ recorded }: { recorded: Recorded }): ReactElement {
  const chosen = useGallery((state) => state.headline) ?? OPTIONS[0].value;
  const claim = FIGURE_5[chosen];
  const results = recorded[claim.id];
  return (
    <section className="stack">
      <h3 className={styles.claimTitle}>
        RAGEN-2’s Fig. 5: collapse that entropy misses, and the filter that prevents it
      </h3>
      <Card className="stack">
        <div className={`row ${styles.claimVerdict}`}>
          <Choices
            label="Our runs"
            value={chosen}
            options={OPTIONS}
            onValueChange={(headline) => useGallery.setState({ headline })}
          />
          <VerdictBadge verdict={judge(claim, results).verdict} />
          <StagingBadge claim={claim} />
          <div className="row pushed">
            <WatchButton claim={claim} />
            <Button size="small" icon={ArrowRight} onClick={() => showClaim(claim.id)}>
              Test and run
            </Button>
          </div>
        </div>
        <BesidePaper
          key={claim.id}
          {...{ claim, results }}
          caption={`${claim.differs} ${originText(results)}`}
        />
      </Card>
    </section>
  );
}
