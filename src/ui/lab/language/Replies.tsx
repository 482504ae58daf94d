import type { ReactElement } from "react";
import type { Activity } from "../../../schema/messages";
import type { GroupText } from "../../../schema/messages/transcript";
import { formatValue } from "../../kit/format";
import { Actions } from "../drawing";
import styles from "./language.module.css";

function Group({ group: { outOfReach, kept, episodes } }: { group: GroupText }): ReactElement {
  const notes = [outOfReach && "out of reach", !kept && "dropped"].filter(Boolean);
  return (
    <li className={styles.writtenGroup} data-kept={kept}>
      <p className={styles.writtenProblem}>
        {episodes[0].turns[0].problem}{" "}
        {notes.length > 0 && <span className="muted">({notes.join(", ")})</span>}
      </p>
      <ul>
        {episodes.map(({ turns, reward, solved }, place) => (
          <li key={place} className={styles.writtenReply} data-solved={solved && !outOfReach}>
            {turns.map(({ reasoning, actions }, turn) => (
              <span key={turn}>
                <span className={styles.writtenText}>{reasoning}</span> <Actions actions={actions} />{" "}
              </span>
            ))}
            <span className="muted numeric">earns {formatValue(reward)}</span>
          </li>
        ))}
      </ul>
    </li>
  );
}

/** All that an arm wrote in a step, prompt by prompt. Those on which the choice matters come first. */
export function Replies({ groups }: { groups: readonly GroupText[] }): ReactElement {
  const sorted = [...groups.entries()].sort(([, a], [, b]) => Number(a.outOfReach) - Number(b.outOfReach));
  return (
    <ul className={styles.writtenGroups}>
      {sorted.map(([place, group]) => (
        <Group key={place} group={group} />
      ))}
    </ul>
  );
}

/** The replies of the step in progress, as far as they have come. */
export function Drafts({ drafts }: { drafts: NonNullable<Activity["drafts"]> }): ReactElement {
  const starts = [...drafts.keys()].filter((place) => drafts[place].problem !== drafts[place - 1]?.problem);
  return (
    <ul className={styles.writtenGroups} aria-busy>
      {starts.map((start, group) => (
        <li key={start} className={styles.writtenGroup}>
          <p className={styles.writtenProblem}>{drafts[start].problem}</p>
          <ul>
            {drafts.slice(start, starts[group + 1]).map(({ text, done }, place) => (
              <li key={place} className={styles.writtenReply} data-writing={!done}>
                <span className={styles.writtenText}>{text}</span>
              </li>
            ))}
          </ul>
        </li>
      ))}
    </ul>
  );
}
