import type { ReactElement } from "react";
import type { Arm } from "../../../schema/formats/experiment";
import { ArmName, Bar } from "../../kit";
import { useAbsence, useLab } from "../../state";
import styles from "./says.module.css";

/** Stands in for a view of the policy until there is one, and says what it waits for. */
export function Waiting({ arm }: { arm?: Arm }): ReactElement {
  const absence = useAbsence(useLab((state) => arm?.id ?? state.selected));
  const warmStart = useLab((state) => state.warmStart);
  if (absence)
    return (
      <div className={styles.episodeWait}>
        {arm && <ArmName index={arm.colour}>{arm.name}</ArmName>}
        <span className="numeric">{absence}</span>
      </div>
    );
  if (!warmStart) return <div className={styles.episodeWait}>Loading the policy…</div>;
  const { done, total } = warmStart;
  return (
    <div className={styles.episodeWait}>
      These settings need a base policy of their own. Training it now…
      <Bar share={done / total} />
      <span className="numeric">
        Step {done.toLocaleString("en")} of {total.toLocaleString("en")}. It is kept for next time.
      </span>
    </div>
  );
}
