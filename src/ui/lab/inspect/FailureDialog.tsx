import { ChevronRight } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { Button, Dialog, type DialogProps } from "../../kit";
import { lab, useEnvironment, useView } from "../../state";
import { ArmChoice } from "../controls/ArmChoice";
import { useNoun, useSelectedArm } from "../../state/selected";
import { Timeline } from "../controls/Timeline";
import { useScreen } from "../../state/screen";
import { Inquest } from "./Inquest";
import { LockMap } from "./LockMap";
import { Repetition } from "./Repetition";
import { Signatures } from "./Signatures";
import styles from "./failure.module.css";

/** A close look at the failures that MI does not show: a belief that ignores replies, or tries that turn identical. */
export function FailureDialog(props: DialogProps): ReactElement {
  const { inquiry } = useEnvironment();
  const noun = useNoun();
  const arm = useSelectedArm();
  const view = useView("policy", arm.id).data;
  const unnamed = useScreen((state) => state.unnamed);
  const [turned, setTurned] = useState(0);
  useEffect(() => lab.pause(), []);
  const index = view ? turned % view.episodes.length : 0;
  return (
    <Dialog
      {...props}
      title={inquiry ? "What it asks, and what it believes" : `One ${noun}, tried again and again`}
      size="full"
      toolbar={
        <>
          <ArmChoice />
          <Timeline />
          <Button data-repeats icon={ChevronRight} onClick={() => setTurned(turned + 1)}>
            Another {noun}
          </Button>
        </>
      }
    >
      {!view && (
        <p className="muted" role="status">
          Asking the policy…
        </p>
      )}
      {view && inquiry && (
        <div className={styles.failure}>
          <Inquest inquiry={inquiry} episode={view.episodes[index]} />
          <LockMap inquiry={inquiry} problems={view.cross.problems} />
        </div>
      )}
      {view && !inquiry && (
        <div className={styles.failure} data-alone={unnamed}>
          <Repetition
            key={`${arm.id}/${index}`}
            armId={arm.id}
            step={view.step}
            problem={view.episodes[index].turns[0].state}
          />
          {!unnamed && <Signatures armId={arm.id} step={view.step} />}
        </div>
      )}
    </Dialog>
  );
}
