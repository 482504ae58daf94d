import { useMemo, type ReactElement } from "react";
import type { Arm } from "../../../schema/formats/experiment";
import type { ProbeText } from "../../../schema/messages/transcript";
import { lab, useLab, useMeasurement } from "../../state";
import { MATCHED, Matrix } from "../panels/Matrix";
import styles from "./language.module.css";

interface TextMatrixProps {
  arm: Pick<Arm, "name" | "colour">;
  probe?: ProbeText;
  retrieval?: number | null;
}

export function TextMatrix({ arm, probe, retrieval }: TextMatrixProps): ReactElement {
  const data = useMemo(
    () =>
      probe && {
        problems: probe.problems.map((text) => <pre className="picture">{text}</pre>),
        rows: probe.rows.map((row) => ({
          ...row,
          reasoning: <p className={`phrases ${styles.writtenText}`}>{row.reasoning}</p>,
        })),
      },
    [probe],
  );
  return <Matrix {...{ arm, data, retrieval }} />;
}

/** The cross-scoring behind the retrieval accuracy that is shown at the cursor. */
export function StoredMatrix({ arm }: { arm: Arm }): ReactElement {
  const matched = useMeasurement(arm.id, MATCHED);
  const probe = useLab(() => matched && lab.transcript(arm.id, matched.step)?.probe);
  return <TextMatrix arm={arm} probe={probe} retrieval={matched?.value} />;
}
