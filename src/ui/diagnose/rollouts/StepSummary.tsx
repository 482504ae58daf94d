import type { ReactElement } from "react";
import { figuresOf } from "../../../analysis/rollouts/describe";
import type { RolloutStep } from "../../../analysis/rollouts/report";
import { formatShare } from "../../kit/format";
import { Bar } from "../../kit";
import styles from "./rollouts.module.css";

export function Figures({ step }: { step: RolloutStep }): ReactElement {
  return (
    <dl className={styles.figures}>
      {figuresOf([step]).map(({ key, heading, meaning, cells }) => (
        <div key={key} title={meaning}>
          <dt className="muted">{heading}</dt>
          <dd className="numeric">{cells[0]}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Templates({ step: { templates = [] } }: { step: RolloutStep }): ReactElement {
  return (
    <div className={styles.templates}>
      <h4 className="eyebrow">The commonest templates</h4>
      {templates.length === 0 && <p className="muted">No phrase recurs under several prompts.</p>}
      <ul>
        {templates.map(({ text, prompts }, index) => (
          <li key={index}>
            <Bar share={prompts} colour="var(--spot)" />
            <span className="muted numeric">{formatShare(prompts)} of prompts</span>
            {text === "" ? <em>No reasoning at all</em> : <q>{text}</q>}
          </li>
        ))}
      </ul>
    </div>
  );
}
