import type { ReactElement } from "react";
import type { Arm } from "../../../formats/experiment";
import { ArmName, Bar } from "../../kit";
import { lab, useAbilities, useAbsence, useActivity, useLab } from "../../state";
import { activityText } from "./GroupCard";
import styles from "./says.module.css";

/** Stands in for a view of the policy until there is one, and says what it waits for. */
export function Waiting({ arm }: { arm?: Arm }): ReactElement {
  const armId = useLab((state) => arm?.id ?? state.selected);
  const [absence, activity, can] = [useAbsence(armId), useActivity(armId), useAbilities()];
  const warmStart = useLab((state) => state.warmStart);
  const paused = useLab((state) => state.status === "paused");
  const idle = useLab(({ recorded, awaitsModel, status }) => {
    if (!can.replay && lab.hasReached(armId)) return "No replies were stored for this step.";
    if (status === "failed") return "It could not start.";
    if (awaitsModel)
      return recorded ? "Loading the recorded run…" : "It has not started, since it needs the model.";
    return status === "paused" && !can.replay ? "Paused before step 0." : "Loading the policy…";
  });
  if (absence || !warmStart)
    return (
      <div className={styles.episodeWait}>
        {arm && (absence || activity) && <ArmName index={arm.colour}>{arm.name}</ArmName>}
        <span className="numeric">{activity ? activityText(activity) : (absence ?? idle)}</span>
      </div>
    );
  const { done, total } = warmStart;
  return (
    <div className={styles.episodeWait}>
      These settings need a base policy of their own.{" "}
      {paused ? "Its training is paused." : "Training it now…"}
      <Bar share={done / total} />
      <span className="numeric">
        Step {done.toLocaleString("en")} of {total.toLocaleString("en")}. It is kept for next time
        {can.replay ? "." : ", and goes on after a pause."}
      </span>
    </div>
  );
}
