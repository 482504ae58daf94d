import { useState, type ReactElement } from "react";
import { formatValue } from "../../kit/format";
import { Phrases, VerdictLegend } from "../../lab/drawing";
import { SlowMotionDialog } from "../../lab/inspect/SlowMotionDialog";
import { Storyboard } from "../../lab/inspect/Storyboard";
import { Badge, Button, Dialog, Table, type DialogProps } from "../../kit";
import { useEnvironment } from "../../state";
import { Terms } from "../../kit/Term";
import { advantageOf } from "../course/evidence";
import { director } from "./guide";
import type { Sighting } from "./lesson";
import type { Exhibit, Tries } from "./reading";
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

/** All the tries at one problem, as a step's record holds them, under the finding that they support. */
export function TriesDialog({
  tries: { step, episodes, advantages, passesFilter },
  finding,
  ...props
}: DialogProps & { tries: Tries; finding: Sighting }): ReactElement {
  const rows = episodes.map(({ turns, reward }, index) => [
    turns.map((turn, place) => <Phrases key={place} {...turn} />),
    formatValue(reward),
    <Badge key="advantage" mood={advantages[index] > 0 ? "good" : "bad"}>
      {advantages[index] > 0 && "+"}
      {formatValue(advantages[index])}
    </Badge>,
  ]);
  return (
    <Dialog {...props} title={finding.headline} size="large">
      <div className="stack">
        <p>
          <Terms text={finding.text} />
        </p>
        <Table
          wordy
          className={`numeric ${styles.tries}`}
          label="The tries"
          header={[episodes[0].turns[0].problem, "Reward", "Advantage"]}
          rows={rows}
        />
        <p className="muted">
          These are all the tries at that problem in step {step}, unedited. The filter would have{" "}
          {passesFilter ? "kept" : "dropped"} them.
        </p>
      </div>
    </Dialog>
  );
}
