import { Dices, Undo2 } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import type { Arm } from "../../../formats/experiment";
import type { EpisodeView } from "../../../messages/views";
import { Button, Dialog, type DialogProps } from "../../kit";
import { lab, useAbilities, useAbsence, useArms, useEnvironment, useLab } from "../../state";
import { useNoun } from "../../state/selected";
import { Timeline } from "../controls/Timeline";
import { useScreen } from "../../state/screen";
import { ClaimLegend } from "./ClaimLegend";
import { useEditedProblem } from "./editedProblem";
import { EpisodeCard } from "./EpisodeCard";
import { ProblemEditor } from "./ProblemEditor";
import { Waiting } from "./Waiting";
import saysStyles from "./says.module.css";
import askStyles from "./ask.module.css";

/** Lets typing and dragging settle before the policy is asked. */
const SETTLE_MS = 120;

function Answer({ arm, state, attempt }: { arm: Arm; state: unknown; attempt: number }): ReactElement {
  const step = useLab((now) => now.cursor);
  const absence = useAbsence(arm.id);
  const { replay } = useAbilities();
  const asked = JSON.stringify([state, attempt, step]);
  const [answer, setAnswer] = useState<{ asked: string; step: number; episode: EpisodeView }>();
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const episode = await lab.ask(arm.id, state, attempt, step);
      if (wanted && episode) setAnswer({ asked, step, episode });
    }, SETTLE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [arm.id, state, attempt, step, asked]);
  if (absence) return <Waiting arm={arm} />;
  // A quick policy replaces its last answer before that could mislead.
  if (!answer || (!replay && answer.asked !== asked))
    return <p className={saysStyles.episodeWait}>Asking {arm.name}…</p>;
  // Another problem's answer opens at its first turn, whichever turn was being read.
  return (
    <EpisodeCard
      key={JSON.stringify(answer.episode.turns[0].state)}
      arm={arm}
      step={answer.step}
      episode={answer.episode}
    />
  );
}

export function AskDialog(props: DialogProps): ReactElement {
  const { editor } = useEnvironment();
  const noun = useNoun();
  const arms = useArms();
  const given = useScreen((now) => now.problem);
  const { env, policy } = useLab((now) => now.experiment.config);
  const origin = JSON.stringify([env, policy, given]);
  const state = useEditedProblem((edit) => (edit.origin === origin ? edit.problem : given));
  const [restarts, setRestarts] = useState(0);
  const [attempt, setAttempt] = useState(0);
  useEffect(() => lab.pause(), []);
  const undoEdits = (): void => {
    useEditedProblem.setState({ origin: undefined });
    setRestarts(restarts + 1);
  };
  return (
    <Dialog
      {...props}
      title={`Ask about your own ${noun}`}
      description={`Change the ${noun}. A policy that is looking changes its words with it.`}
      size="full"
      footer={
        <>
          <Timeline />
          <Button icon={Undo2} disabled={state === given} onClick={undoEdits}>
            Undo the edits
          </Button>
          <Button icon={Dices} data-repeats onClick={() => setAttempt(attempt + 1)}>
            Ask again
          </Button>
        </>
      }
    >
      <div className={askStyles.ask}>
        {editor && (
          <ProblemEditor
            key={restarts}
            editor={editor}
            state={state}
            onChange={(problem) => useEditedProblem.setState({ origin, problem })}
          />
        )}
        <div className={askStyles.answers}>
          <ClaimLegend />
          {arms.map((arm) => (
            <Answer key={arm.id} {...{ arm, state, attempt }} />
          ))}
        </div>
      </div>
    </Dialog>
  );
}
