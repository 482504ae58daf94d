import type { ReactElement } from "react";
import type { ShownGroup } from "../../../analysis/rollouts/report";
import { formatValue } from "../../kit/format";
import styles from "./rollouts.module.css";

interface RepliesProps {
  readonly group: ShownGroup;
  readonly title: string;
}

/** One prompt, and the reasoning of its replies with their recurring wording marked. */
export function Replies({ group, title }: RepliesProps): ReactElement {
  return (
    <article className={styles.group} aria-label={title}>
      <h4 className="eyebrow">{title}</h4>
      <pre className={styles.prompt} tabIndex={0}>
        {group.prompt}
      </pre>
      <ol>
        {group.replies.map(({ spans, reward }, reply) => (
          <li key={reply}>
            <p tabIndex={0}>
              {spans.length === 0 && <em className="muted">No reasoning at all</em>}
              {spans.map(({ text, wording }, index) =>
                wording ? (
                  <mark key={index} data-wording={wording}>
                    {text}
                  </mark>
                ) : (
                  text
                ),
              )}
            </p>
            {reward !== undefined && <span className="muted numeric">reward {formatValue(reward)}</span>}
          </li>
        ))}
      </ol>
    </article>
  );
}
