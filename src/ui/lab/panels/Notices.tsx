import { TriangleAlert } from "lucide-react";
import { useEffect, type ReactElement } from "react";
import type { Arm } from "../../../formats/experiment";
import { formatStep } from "../../kit/format";
import { indexAt } from "../charts/lines";
import { Popover } from "../../kit";
import { lab, useLab } from "../../state";
import styles from "./verdict.module.css";

const EMPTY_STEPS = 10;

const TOO_LATE =
  "The filter has nothing to keep: rewards no longer vary in any group, so every update is skipped. Drag the time cursor back, and switch it on earlier.";

/** Whether the filter has kept no group on each of the last steps. */
function keepsNothing(armId: number): boolean {
  const { steps, mean } = lab.series(armId, "rollout/filter_kept_count");
  const end = indexAt(steps, lab.store.getState().cursor) + 1;
  return (
    lab.hasReached(armId) &&
    end >= EMPTY_STEPS &&
    mean.slice(end - EMPTY_STEPS, end).every((kept) => kept === 0)
  );
}

/** What the run has had to say about an arm, up to the cursor. */
export function Notices({ arm }: { arm: Arm }): ReactElement | null {
  const notices = useLab((state) => state.progress[arm.id]?.notices);
  const reached = useLab(({ cursor }) => notices?.filter(({ step }) => step <= cursor).length ?? 0);
  const tooLate = useLab(() => keepsNothing(arm.id));
  useEffect(() => {
    if (tooLate && lab.store.getState().status === "playing") lab.say(TOO_LATE);
  }, [tooLate]);
  if (reached === 0 && !tooLate) return null;
  const chip = (
    <button className={`badge ${styles.chip}`} data-mood="warn">
      <TriangleAlert aria-hidden />
      {tooLate ? "Too late to filter" : reached === 1 ? "1 notice" : `${reached} notices`}
    </button>
  );
  return (
    <Popover label="Notices" side="top" align="start" trigger={chip}>
      {tooLate && <p>{TOO_LATE}</p>}
      {notices?.slice(0, reached).map(({ step, kind, message }) => (
        <p key={`${step} ${kind}`}>
          <strong>Step {formatStep(step)}.</strong> {message}
        </p>
      ))}
    </Popover>
  );
}
