import { useState, type ReactElement } from "react";
import { formatValue } from "../../kit/format";
import { VerdictLegend } from "../../lab/drawing";
import { SlowMotionDialog } from "../../lab/inspect/SlowMotionDialog";
import { Storyboard } from "../../lab/inspect/Storyboard";
import { Badge, Button, Dialog, type DialogProps } from "../../kit";
import { useEnvironment } from "../../state";
import { Terms } from "../../kit/Term";
import { advantageOf } from "../course/evidence";
import { director } from "./guide";
import type { Sighting } from "./lesson";
import type { Exhibit } from "./reading";
import styles from "./lessons.module.css";

/** Real episodes of the run, under the finding that they support. */
export function ExhibitDialog({
  exhibit,
  finding,
  ...props
}: DialogProps & { exhibit: Exhibit; finding: Sighting }): ReactElement {
  const env = useEnvironment();
  const [isSlow, setSlow] = useState(false);
  if (isSlow) return <SlowMotionDialog {...props} focus={exhibit} />;
  const slowDown = (): void => (director.showMoment(exhibit.step - 1), setSlow(true));
  const footer = <Button onClick={slowDown}>See this group in slow motion</Button>;
  return (
    <Dialog {...props} title={finding.headline} size="large" footer={footer}>
      <div className="stack">
        <p>
          <Terms text={finding.text} />
        </p>
        <div className={styles.exhibit}>
          {exhibit.episodes.map((episode, index) => (
            <div key={index} className="stack">
              <p className="row numeric">
                <Badge>reward {formatValue(episode.reward)}</Badge>
                <Badge mood={advantageOf(episode) > 0 ? "good" : "bad"}>
                  advantage {formatValue(advantageOf(episode))}
                </Badge>
              </p>
              <Storyboard {...{ env, episode }} />
            </div>
          ))}
        </div>
        <VerdictLegend />
      </div>
    </Dialog>
  );
}
