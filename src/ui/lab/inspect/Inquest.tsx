import { Minus, Plus } from "lucide-react";
import type { ReactElement } from "react";
import type { Critique, Inquiry } from "../../../../envs/contract";
import type { EpisodeView } from "../../../messages/views";
import { formatValue } from "../../kit/format";
import { Picture } from "../drawing";
import { Badge } from "../../kit";
import { useEnvironment } from "../../state";
import { Term } from "../../kit/Term";
import styles from "./failure.module.css";

function Judged({
  critique,
  words,
}: {
  critique?: Critique;
  words: readonly [good: string, bad: string];
}): ReactElement | null {
  if (!critique) return null;
  const [mood, Icon, text] =
    critique > 0 ? (["good", Plus, words[0]] as const) : (["bad", Minus, words[1]] as const);
  return (
    <Badge mood={mood}>
      <Icon aria-hidden /> {text}
    </Badge>
  );
}

/** For each unknown, a dot for the belief and a post for the truth, on a scale from 0 to 1. */
function Belief({ entries }: { entries: ReturnType<Inquiry<unknown>["belief"]> }): ReactElement {
  const label = entries.map(
    ({ name, believed, truth }) => `${name}: believes ${formatValue(believed)}, truly ${formatValue(truth)}`,
  );
  return (
    <div className={styles.belief} role="img" aria-label={label.join("; ")}>
      {entries.map(({ name, believed, truth }) => (
        <span key={name} className={styles.beliefScale}>
          <span
            className={styles.beliefError}
            style={{
              left: `${100 * Math.min(believed, truth)}%`,
              width: `${100 * Math.abs(believed - truth)}%`,
            }}
          />
          <span className={styles.beliefTruth} style={{ left: `${100 * truth}%` }} />
          <span className={styles.beliefHeld} style={{ left: `${100 * believed}%` }} />
        </span>
      ))}
    </div>
  );
}

/** One episode of asking: at each turn the belief that the agent wrote down, its query, and the reply. */
export function Inquest({
  inquiry,
  episode: { turns, solved },
}: {
  inquiry: Inquiry<unknown>;
  episode: EpisodeView;
}): ReactElement {
  const env = useEnvironment();
  const ending = turns[turns.length - 1].after;
  return (
    <section className="inquest" aria-label="One episode">
      <div className={styles.inquestHead}>
        <Picture env={env} state={ending} />
        <p className="small">
          <Badge mood={solved ? "good" : "neutral"}>{solved ? "solved" : "not solved"}</Badge> At each turn
          the agent writes down its belief and asks again. A dot is what it believes, from 0 to 1, and the
          post is the truth. The badges are <Term id="arew">AReW</Term>'s critiques of{" "}
          <Term id="bt">belief tracking</Term> and <Term id="as">action selection</Term>.
        </p>
      </div>
      <div className={`${styles.inquestTurn} ${styles.inquestNames}`} aria-hidden>
        <span />
        <div className={styles.belief}>
          {inquiry.belief(ending).map(({ name }) => (
            <span key={name}>{name}</span>
          ))}
        </div>
        <span>Update</span>
        <span>Query, and its reply</span>
      </div>
      <ol>
        {turns.map(({ noted, tokens, actions, after }, index) => (
          <li key={index} className={styles.inquestTurn}>
            <strong className="numeric">{index + 1}</strong>
            <Belief entries={inquiry.belief(noted)} />
            <span>
              <Judged critique={tokens[0].critique} words={["sound", "unsound"]} />
            </span>
            <div className={styles.inquestQuery}>
              <code>{actions.join(" || ") || "no action"}</code>{" "}
              <Judged
                critique={tokens.find(({ part }) => part === "answer")?.critique}
                words={["informative", "wasted"]}
              />
              {/* A state's description ends with the latest reply. */}
              <p className="muted">{env.describe(after).split("\n").at(-1)}</p>
            </div>
          </li>
        ))}
      </ol>
    </section>
  );
}
