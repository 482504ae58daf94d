import type { ReactElement } from "react";
import type { Activity } from "../../../schema/messages";
import type { GroupText } from "../../../schema/messages/transcript";
import { formatValue } from "../../kit/format";
import { Actions } from "../drawing";

function Group({ group: { outOfReach, kept, episodes } }: { group: GroupText }): ReactElement {
  const notes = [outOfReach && "out of reach", !kept && "dropped"].filter(Boolean);
  return (
    <li className="written-group" data-kept={kept}>
      <p className="written-problem">
        {episodes[0].turns[0].problem}{" "}
        {notes.length > 0 && <span className="muted">({notes.join(", ")})</span>}
      </p>
      <ul>
        {episodes.map(({ turns, reward, solved }, place) => (
          <li key={place} className="written-reply" data-solved={solved && !outOfReach}>
            {turns.map(({ reasoning, actions }, turn) => (
              <span key={turn}>
                <span className="written-text">{reasoning}</span> <Actions actions={actions} />{" "}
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
    <ul className="written-groups">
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
    <ul className="written-groups" aria-busy>
      {starts.map((start, group) => (
        <li key={start} className="written-group">
          <p className="written-problem">{drafts[start].problem}</p>
          <ul>
            {drafts.slice(start, starts[group + 1]).map(({ text, done }, place) => (
              <li key={place} className="written-reply" data-writing={!done}>
                <span className="written-text">{text}</span>
              </li>
            ))}
          </ul>
        </li>
      ))}
    </ul>
  );
}
