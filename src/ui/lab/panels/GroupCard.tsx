import type { ReactElement } from "react";
import type { Arm } from "../../../formats/experiment";
import type { Activity } from "../../../messages";
import { isInspectable, type GroupRecord, type MarkedToken } from "../../../messages/views";
import { Badge } from "../../kit";
import { formatShare, formatValue } from "../../kit/format";
import { Phrases, type Recurring } from "../drawing";
import { Card } from "./Card";
import { EpisodeCard } from "./EpisodeCard";
import { StepNote } from "./StepNote";
import styles from "./says.module.css";

const DOING = { rollout: "Writing", credit: "Scoring", update: "Learning from", metrics: "Measuring" };

export function activityText({ phase, step, share, secondsLeft }: Activity): string {
  if (phase === "loading") return `Loading the model, ${formatShare(share)}`;
  return `${DOING[phase]} step ${step}${secondsLeft ? `, ${Math.ceil(secondsLeft)} s left` : ""}`;
}

const noteOf = (activity: Activity): ReactElement => (
  <span className="step-note numeric pushed">{activityText(activity)}</span>
);

interface GroupCardProps {
  arm: Arm;
  step: number;
  group: GroupRecord;
  /** Of the step after this one. */
  activity?: Activity;
  recurring?: Recurring;
}

/** One arm's tries at one problem. */
export function GroupCard({ arm, step, group, activity, recurring }: GroupCardProps): ReactElement {
  const { episodes, outOfReach, kept } = group;
  if (isInspectable(episodes[0])) return <EpisodeCard {...{ arm, step }} episode={episodes[0]} />;
  const [{ problem, state }] = episodes[0].turns;
  const solved = episodes.filter((episode) => episode.solved).length;
  const head = (
    <>
      <Badge mood={solved > 0 && !outOfReach ? "good" : "neutral"}>
        {outOfReach ? "out of reach" : `${solved} of ${episodes.length} solved`}
        {kept === false && ", dropped"}
      </Badge>
      {activity ? noteOf(activity) : <StepNote step={step} />}
    </>
  );
  return (
    <Card {...{ arm, step, state, head }} text={problem} listing>
      <ul className={styles.tries} tabIndex={0}>
        {episodes.map(({ turns, reward, solved }, place) => (
          <li key={place} data-solved={solved && !outOfReach}>
            {turns.map((turn, index) => (
              <Phrases key={index} {...turn} recurring={recurring} />
            ))}{" "}
            <span className="muted numeric">earns {formatValue(reward)}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

type Draft = NonNullable<Activity["drafts"]>[number];

/** A draft in stretches, as a record has them. */
function stretchesOf({ text, claims = [] }: Draft): MarkedToken[] {
  const cuts = [0, ...claims.flatMap(({ from, to }) => [from, to])];
  return cuts.map((cut, index) => ({
    text: text.slice(cut, cuts[index + 1]),
    part: "think",
    verdict: index % 2 === 0 ? "none" : claims[(index - 1) / 2].holds ? "true" : "false",
  }));
}

interface DraftCardProps {
  arm: Arm;
  activity: Activity;
  group: number;
  /** That of the step before. */
  recurring?: Recurring;
}

/** The replies to one problem of the step in progress, as far as they have come. It takes that step's `drafts`. */
export function DraftCard({ arm, activity, group, recurring }: DraftCardProps): ReactElement {
  const { drafts = [], step } = activity;
  const starts = [...drafts.keys()].filter((place) => drafts[place].problem !== drafts[place - 1]?.problem);
  const at = group % starts.length;
  const replies = drafts.slice(starts[at], starts[at + 1]);
  return (
    <Card {...{ arm, step }} text={replies[0].problem} head={noteOf(activity)} listing>
      <ul className={styles.tries} tabIndex={0} aria-busy>
        {replies.map((draft, place) => (
          <li key={place} data-writing={!draft.done}>
            <Phrases tokens={stretchesOf(draft)} recurring={recurring} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
