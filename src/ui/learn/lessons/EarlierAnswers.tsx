import { History } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { Button, Menu, MenuItem } from "../../kit";
import { lab, useLab } from "../../state";
import { openSaved } from "../../state/open";
import { listRuns, type RunRecord } from "../../state/storage/database";
import { director } from "./guide";
import { progressOf } from "./progress";

async function goBackTo({ id }: RunRecord): Promise<void> {
  const refusal = await openSaved(id);
  if (refusal) lab.say(refusal, "error");
  else director.rejoin();
}

/** A lesson that begins again, by its link or from the menu, offers every attempt that this browser holds. */
export function EarlierAnswers(): ReactElement | null {
  const runId = useLab((state) => state.runId);
  const [runs, setRuns] = useState<RunRecord[]>([]);
  // Where storage is blocked, nothing was saved.
  useEffect(() => void listRuns().then(setRuns, () => undefined), [runId]);
  const attempts = runs.filter((run) => director.isAttempt(run));
  if (attempts.length === 0) return null;
  const trigger = (
    <Button variant="quiet" icon={History}>
      Earlier answers
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {attempts.map((run) => (
        <MenuItem
          key={run.id}
          description={new Date(run.savedAt).toLocaleString()}
          onSelect={() => void goBackTo(run)}
        >
          {progressOf(run.experiment, run.answers)}
        </MenuItem>
      ))}
    </Menu>
  );
}
