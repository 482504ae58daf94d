import { CircleCheck, GitFork, Stethoscope, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { Remedy } from "../../analysis/diagnosis";
import type { Path } from "../../schema/config";
import type { Arm } from "../../schema/experiment";
import { Button, Popover } from "../kit";
import { lab, useConfig, useLocked } from "../lab";
import { Pointable } from "../screen/Pointable";
import { useDiagnosis } from "./useDiagnosis";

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
export function DiagnosisChip({ arm }: { arm: Arm }): ReactElement | null {
  const found = useDiagnosis(arm.id);
  if (!found) return null;
  const { diagnosis, title, evidence, remedy } = found;
  const [mood, Icon] = remedy
    ? ["bad", TriangleAlert]
    : diagnosis === "healthy"
      ? ["good", CircleCheck]
      : ["neutral", Stethoscope];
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
            <p className="muted">Judged from the metrics of this arm alone, never from its settings.</p>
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
