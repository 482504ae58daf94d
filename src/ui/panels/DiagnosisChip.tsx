import { CircleCheck, GitFork, Stethoscope, TrendingDown, TrendingUp, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { Remedy } from "../../analysis/diagnosis";
import type { Path } from "../../schema/config";
import { Button, Popover } from "../kit";
import { lab, useConfig, useLocked } from "../lab";
import { Pointable } from "../screen/Pointable";
import type { ArmVerdict } from "./useVerdicts";
import { formatStep } from "../charts/format";

const ICONS = { good: CircleCheck, neutral: Stethoscope, warn: TrendingDown, bad: TriangleAlert };

function Advice({ remedy: { advice, settings } }: { remedy: Remedy }): ReactElement {
  const config = useConfig();
  const locks = [useLocked("remedy"), useLocked("arms")];
  const applied = Object.entries(settings).every(([path, value]) => config[path as Path] === value);
  return (
    <>
      <p>
        <strong>What to try.</strong> {advice}
      </p>
      {applied ? (
        <p className="muted">This arm already has the remedy. Recovery takes longer than the fall did.</p>
      ) : (
        <Button icon={GitFork} disabled={locks.includes(true)} onClick={() => lab.fork(settings)}>
          Try it in a new arm
        </Button>
      )}
    </>
  );
}

/** The selected arm's diagnosis, which opens to its evidence and its remedy. */
export function DiagnosisChip({ arm, step, verdict }: ArmVerdict): ReactElement {
  const { title, mood, course, evidence, spans, remedy } = verdict;
  const Icon = course === "recovering" ? TrendingUp : ICONS[mood];
  const chip = (
    <button className="badge chip" data-mood={mood} aria-label={`Diagnosis: ${title}`}>
      <Icon aria-hidden />
      <span>{title}</span>
    </button>
  );
  return (
    <Pointable spot="diagnosis" className="diagnosis">
      <Popover label="Diagnosis" side="top" align="start" trigger={chip}>
        <div className="stack">
          <div>
            <h3>{title}</h3>
            <p className="muted">
              Judged from the metrics of “{arm.name}” at step {formatStep(step)}, never from its settings.{" "}
              {spans}
            </p>
          </div>
          <ul className="evidence">
            {evidence.map((line, index) => (
              <li key={index}>{line}</li>
            ))}
          </ul>
          {remedy && <Advice remedy={remedy} />}
        </div>
      </Popover>
    </Pointable>
  );
}
