import { Download, History } from "lucide-react";
import type { ReactElement } from "react";
import { Badge, Button } from "../../kit";
import { lab, useLab } from "../../state";
import { recordedOptions } from "../../state/recordings";
import { openDialog } from "../../state/screen";

/** For a policy that is a download: whether its steps are recorded, and the ways to a live run and back. */
export function RunSource(): ReactElement {
  const recorded = useLab((state) => state.recorded);
  const awaitsModel = useLab((state) => state.awaitsModel);
  const hasRecorded = useLab((state) => recordedOptions(state.experiment.preset) !== undefined);
  return (
    <>
      {recorded && <Badge mood="warn">Recorded</Badge>}
      {!recorded && hasRecorded && (
        <Button size="small" variant="quiet" icon={History} onClick={lab.showRecording}>
          Recorded run
        </Button>
      )}
      {awaitsModel && (
        <Button size="small" icon={Download} onClick={() => openDialog("model")}>
          Run it here
        </Button>
      )}
    </>
  );
}
