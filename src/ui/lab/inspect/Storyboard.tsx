import type { ReactElement } from "react";
import type { Environment } from "../../../../envs/contract";
import type { EpisodeView } from "../../../messages/views";
import { Phrases, Picture } from "../drawing";
import styles from "./storyboard.module.css";

/** A whole episode at a glance: what the policy saw and wrote at each turn, and how it ended. */
export function Storyboard({ env, episode }: { env: Environment; episode: EpisodeView }): ReactElement {
  const { turns, solved } = episode;
  const several = env.horizon.turns > 1;
  return (
    <ol className={styles.storyboard}>
      {turns.map(({ state, after, tokens, actions }, index) => (
        <li key={index} className="card">
          {several && <span className="eyebrow">Turn {index + 1}</span>}
          <Picture env={env} state={several ? state : after} />
          <Phrases {...{ tokens, actions }} />
        </li>
      ))}
      {several && (
        <li className={`card ${styles.end}`}>
          <span className="eyebrow">{solved ? "Solved" : "Not solved"}</span>
          <Picture env={env} state={turns[turns.length - 1].after} />
        </li>
      )}
    </ol>
  );
}
