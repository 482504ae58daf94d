import { CircleCheck, GitFork, Stethoscope, TrendingDown, TrendingUp, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { Remedy } from "../../../analysis/diagnosis";
import type { Path } from "../../../config";
import { formatStep } from "../../kit/format";
import { ArmMark, ArmName, Button, Popover } from "../../kit";
import { lab, useConfig, useLocked } from "../../state";
import { Pointable } from "./Pointable";
import type { ArmVerdict } from "./useVerdicts";
import styles from "./verdict.module.css";

const ICONS = { good: CircleCheck, neutral: Stethoscope, warn: TrendingDown, bad: TriangleAlert };

function Advice({ remedy: { advice, settings } }: { remedy: Remedy }): ReactElement {
  const config = useConfig();
  const locks = [useLocked("remedy"), useLocked("arms")];
  const applied = Object.entries(settings).every(([path, value]) => config[path as Path] === value);
  const isControl = "filter.enabled" in settings && config["filter.strategy"] === "random";
  return (
    <>
      <p>
        <strong>What to try.</strong> {advice}
      </p>
      {applied ? (
        <p className="muted">
          {isControl
            ? "This arm is a control: its filter keeps groups at random, whatever their rewards."
            : "This arm already has the remedy. Recovery takes longer than the fall did."}
        </p>
      ) : (
        <Button icon={GitFork} disabled={locks.includes(true)} onClick={() => lab.fork(settings)}>
          Try it in a new arm
        </Button>
      )}
    </>
  );
}

/** An arm's verdict, with the numbers behind it. */
export function Grounds({ arm, verdict: { title, evidence } }: ArmVerdict): ReactElement {
  return (
    <div className={styles.verdictEvidence}>
      <h3>
        <ArmName index={arm.colour}>{arm.name}:</ArmName> {title}
      </h3>
      <ul className="bullets">
        {evidence.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

export function Basis({ step, verdict: { spans } }: ArmVerdict): ReactElement {
  return (
    <p className="muted">
      Judged from the metrics at step {formatStep(step)}, never from the settings. {spans}
    </p>
  );
}

/** The selected arm's verdict, which opens to its evidence and its remedy. */
export function DiagnosisChip(judged: ArmVerdict): ReactElement {
  const { title, mood, course, remedy } = judged.verdict;
  const Icon = course === "recovering" ? TrendingUp : ICONS[mood];
  const chip = (
    <button className={`badge ${styles.chip}`} data-mood={mood} aria-label={`Diagnosis: ${title}`}>
      <Icon aria-hidden />
      <span>{title}</span>
    </button>
  );
  return (
    <Pointable spot="diagnosis" className={styles.diagnosis}>
      <ArmMark index={judged.arm.colour} />
      <Popover label="Diagnosis" align="end" trigger={chip}>
        <Grounds {...judged} />
        <Basis {...judged} />
        {remedy && <Advice remedy={remedy} />}
      </Popover>
    </Pointable>
  );
}
