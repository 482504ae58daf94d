import { ChevronRight } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { isInspectable } from "../../../messages/views";
import { Button, Dialog, type DialogProps } from "../../kit";
import { lab, useEnvironment, useView } from "../../state";
import { ArmChoice } from "../controls/ArmChoice";
import { useNoun, useSelectedArm } from "../../state/selected";
import { Timeline } from "../controls/Timeline";
import { useScreen } from "../../state/screen";
import { problemOf } from "../panels/groups";
import { Inquest } from "./Inquest";
import { LockMap } from "./LockMap";
import { Repetition } from "./Repetition";
import { Signatures } from "./Signatures";
import styles from "./failure.module.css";

/** A close look at the failures that MI does not show: a belief that ignores replies, or tries that turn identical. */
export function FailureDialog(props: DialogProps): ReactElement {
  const env = useEnvironment();
  const { inquiry } = env;
  const noun = useNoun();
  const arm = useSelectedArm();
  const view = useView("policy", arm.id).data;
  const unnamed = useScreen((state) => state.unnamed);
  const [turned, setTurned] = useState(0);
  useEffect(() => lab.pause(), []);
  const index = view ? turned % view.groups.length : 0;
  const episode = view?.groups[index].episodes[0];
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
      {episode && isInspectable(episode) && inquiry && (
        <div className={styles.failure}>
          <Inquest inquiry={inquiry} episode={episode} />
          <LockMap inquiry={inquiry} problems={view.probe?.states ?? []} />
        </div>
      )}
      {view && !inquiry && (
        <div className={styles.failure} data-alone={unnamed}>
          <Repetition
            key={`${arm.id}/${index}`}
            armId={arm.id}
            step={view.step}
            problem={problemOf(env, view.groups[index])}
          />
          {!unnamed && <Signatures armId={arm.id} step={view.step} />}
        </div>
      )}
    </Dialog>
  );
}
