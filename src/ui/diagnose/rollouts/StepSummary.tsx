import type { ReactElement } from "react";
import { FIGURES } from "../../../analysis/rollouts/describe";
import { ROLLOUT_METRICS } from "../../../analysis/diagnosis/metrics";
import type { RolloutStep, RolloutValues } from "../../../analysis/rollouts/report";
import { formatShare } from "../../kit/format";
import { Bar } from "../../kit";
import styles from "./rollouts.module.css";

export function Figures({ step }: { step: RolloutStep }): ReactElement {
  return (
    <dl className={styles.figures}>
      {FIGURES.filter(({ key }) => key in step.values).map(({ key, heading, text }) => (
        <div key={key} title={ROLLOUT_METRICS[key][1]}>
          <dt className="muted">{heading}</dt>
          <dd className="numeric">{text(step.values as Required<RolloutValues>)}</dd>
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
