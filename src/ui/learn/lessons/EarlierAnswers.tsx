import { History } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { Button } from "../../kit";
import { lab, useLab } from "../../state";
import { openSaved } from "../../state/open";
import { listRuns, type RunRecord } from "../../state/storage/database";
import { director } from "./guide";
import { hasAnswers } from "./notebook";

/** The latest saved run with answers to the open lesson and questions. */
async function earlierRun(): Promise<RunRecord | undefined> {
  const { lesson, questions } = lab.store.getState().experiment;
  // Where storage is blocked, nothing was saved.
  const runs = await listRuns().catch(() => []);
  return runs.find(
    (run) =>
      hasAnswers(run.answers) &&
      director.answered(run)?.id === lesson &&
      run.experiment.questions.join("\n") === questions.join("\n"),
  );
}

async function goBackTo({ id }: RunRecord): Promise<void> {
  const refusal = await openSaved(id);
  if (refusal) lab.say(refusal, "error");
  else director.rejoin();
}

/** A lesson that begins again, by its link or from the menu, offers the answers that this browser holds. */
export function EarlierAnswers(): ReactElement | null {
  const runId = useLab((state) => state.runId);
  const lesson = useLab((state) => state.experiment.lesson);
  const [found, setFound] = useState<RunRecord>();
  useEffect(() => {
    let wanted = true;
    void earlierRun().then((run) => wanted && setFound(run));
    return () => void (wanted = false);
  }, [runId, lesson]);
  if (!found) return null;
  return (
    <Button variant="quiet" icon={History} onClick={() => void goBackTo(found)}>
      Earlier answers
    </Button>
  );
}
