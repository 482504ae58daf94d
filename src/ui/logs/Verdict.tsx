import type { ReactElement, ReactNode } from "react";
import { describeSpan, type Findings } from "../../analysis/logs/findings";

function Points({ title, items }: { title?: string; items: readonly ReactNode[] }): ReactElement | null {
  if (items.length === 0) return null;
  return (
    <div>
      {title && <h4 className="eyebrow">{title}</h4>}
      <ul className="evidence">
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
    </div>
  );
}

/** A logged run's diagnosis, with its evidence and what the log lacks. */
export function Verdict({ found }: { found: Findings }): ReactElement {
  const { diagnosis, title, evidence, remedy, keysToLog, caveats } = found;
  return (
    <section className="stack small" aria-label="Diagnosis">
      <div className="log-verdict" data-mood={remedy ? "bad" : diagnosis === "healthy" ? "good" : "neutral"}>
        <h3>{title}</h3>
        <p>
          {found.name}: {describeSpan(found)}
        </p>
      </div>
      <Points items={evidence} />
      {remedy && (
        <p>
          <strong>What to try.</strong> {remedy.advice}
        </p>
      )}
      <Points
        title="Keys to log, for a surer verdict"
        items={keysToLog.map((key) => (
          <code>{key}</code>
        ))}
      />
      <Points title="How the log was read" items={caveats} />
      <p className="muted">
        Judged by the same rules as a run of this lab. Their thresholds were set on our small policy, not on
        language models.
      </p>
    </section>
  );
}
