import { FlaskConical, MessagesSquare } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { AdvisedFinding } from "../../analysis/logs/advice";
import type { RunOutcome } from "../../analysis/diagnosis/outcome";
import { describeSpan, groundsOf, type RunReport } from "../../analysis/logs/report";
import { PRESETS, type PresetName } from "../../config/presets";
import { formatStep } from "../kit/format";
import { Button, type Mood } from "../kit";
import { lab } from "../state";
import { closeDialog } from "../state/screen";
import logsStyles from "./logs.module.css";
import rolloutsStyles from "./rollouts/rollouts.module.css";

const MOODS: Readonly<Record<RunOutcome, Mood>> = {
  improved: "good",
  flat: "neutral",
  crashed: "bad",
  "too-short": "neutral",
};

export function Points({
  title,
  items,
}: {
  title?: string;
  items: readonly ReactNode[];
}): ReactElement | null {
  if (items.length === 0) return null;
  return (
    <div>
      {title && <h4 className="eyebrow">{title}</h4>}
      <ul className="bullets">
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
    </div>
  );
}

/** The one sentence with which a report leads. */
export function Summary({ report }: { report: RunReport }): ReactElement {
  const { summary, outcome, findings, name, trainer, diagnosis, title, setback } = report;
  const mood = outcome !== "crashed" && (findings.length > 0 || setback) ? "warn" : MOODS[outcome];
  return (
    <section className={logsStyles.verdict} data-mood={mood} aria-label="Diagnosis">
      <h3>{summary}</h3>
      <p className="small">
        {name}: {describeSpan(report)}
        {trainer && `, with the keys of ${trainer}`}.
        {diagnosis !== "unknown" && (
          <>
            {" "}
            In the lab's terms: <strong>{title}</strong>.
          </>
        )}
      </p>
    </section>
  );
}

function openExperiment(preset: PresetName): void {
  if (!lab.loadPreset(preset)) return;
  closeDialog();
  lab.say(`This is “${PRESETS[preset].title}”; press Play. Your log stays open under Research.`);
}

function FindingCard({ finding, number }: { finding: AdvisedFinding; number: number }): ReactElement {
  const { title, step, evidence, remedies, experiment } = finding;
  return (
    <li className={logsStyles.finding}>
      <h4>
        <span className={logsStyles.number}>{number}</span> {title}, from step {formatStep(step)}
      </h4>
      <p>{evidence}</p>
      <Points
        title="What to try"
        items={remedies.map(({ action, setting }) => (
          <>
            {action} {setting && <code>{setting}</code>}
          </>
        ))}
      />
      {experiment && (
        <Button size="small" icon={FlaskConical} onClick={() => openExperiment(experiment)}>
          See it in the lab: {PRESETS[experiment].title}
        </Button>
      )}
    </li>
  );
}

/** What broke, and what to try. */
export function Findings({ report }: { report: RunReport }): ReactElement {
  const { findings, remarks, title, outcome, setback, dip } = report;
  return (
    <section className="stack small" aria-label="Findings">
      {report.text && (
        <div>
          <Button
            size="small"
            icon={MessagesSquare}
            onClick={() => document.querySelector(`.${rolloutsStyles.rollouts}`)?.scrollIntoView()}
          >
            Compare early and late replies
          </Button>
        </div>
      )}
      {findings.length === 0 && outcome !== "too-short" && !setback && !dip && (
        <p>Nothing broke in the metrics that were read.</p>
      )}
      {findings.length > 0 && (
        <ol className="stack">
          {findings.map((finding, index) => (
            <FindingCard key={finding.kind} finding={finding} number={index + 1} />
          ))}
        </ol>
      )}
      {remarks.map((remark) => (
        <p key={remark}>{remark}</p>
      ))}
      <Points title={`Why this reads as “${title}”`} items={groundsOf(report)} />
    </section>
  );
}
