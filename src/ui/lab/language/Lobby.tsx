import { Download } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { PRESETS, type PresetName } from "../../../schema/presets";
import { recordedRunFile, type RecordedRun } from "../../../schema/messages/transcript";
import { Badge, Button, Callout } from "../../kit";
import { useLab } from "../../state";
import { openDialog } from "../../state/screen";
import { Recording } from "./Recording";
import styles from "./language.module.css";

const RECORDED: PresetName = "lm-collapse";

async function fetchRecording(): Promise<RecordedRun> {
  const response = await fetch(recordedRunFile(RECORDED));
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}

/** What a language model's experiment shows until the user agrees to load the model: a run that was recorded. */
export function Lobby(): ReactElement {
  const [run, setRun] = useState<RecordedRun>();
  const [failed, setFailed] = useState(false);
  const { preset, title } = useLab((state) => state.experiment);
  useEffect(() => {
    if (!failed) fetchRecording().then(setRun, () => setFailed(true));
  }, [failed]);
  return (
    <main className={styles.lobby}>
      <div className={styles.lobbyHead}>
        <p className="small">
          <Badge>Recorded</Badge> <b>{PRESETS[RECORDED].title}</b>
          {run && ` (SmolLM2 135M, seed ${run.seed})`}. {PRESETS[RECORDED].summary} The text is unedited, so a
          word may be crude.
          {preset !== RECORDED && <b> Your own experiment, “{title}”, has not started.</b>}
        </p>
        <Button id="play" variant="primary" icon={Download} onClick={() => openDialog("model")}>
          Run it here
        </Button>
      </div>
      {failed && (
        <Callout mood="bad" actions={<Button onClick={() => setFailed(false)}>Try again</Button>}>
          The recorded run could not be loaded.
        </Callout>
      )}
      {run && <Recording run={run} />}
    </main>
  );
}
