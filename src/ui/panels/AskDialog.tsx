import { Dices } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import type { Arm } from "../../schema/experiment";
import type { EpisodeView } from "../../schema/views";
import { VerdictLegend } from "../drawing";
import { Button, Dialog, type DialogProps } from "../kit";
import { lab, useArms, useEnvironment, useLab } from "../lab";
import { useNoun } from "../screen/hooks";
import { Timeline } from "../screen/Timeline";
import { useScreen } from "../screen/view";
import "./ask.css";
import { EpisodeCard } from "./EpisodeCard";
import { ProblemEditor } from "./ProblemEditor";

/** Lets typing and dragging settle before the policy is asked. */
const SETTLE_MS = 120;

function Answer({ arm, state, attempt }: { arm: Arm; state: unknown; attempt: number }): ReactElement {
  const step = useLab((now) => Math.min(now.cursor, now.progress[arm.id]?.head ?? 0));
  const [answer, setAnswer] = useState<{ step: number; episode: EpisodeView }>();
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const episode = await lab.ask(arm.id, state, attempt, step);
      if (wanted && episode) setAnswer({ step, episode });
    }, SETTLE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [arm.id, state, attempt, step]);
  return answer ? <EpisodeCard arm={arm} {...answer} /> : <p className="episode-wait">Asking {arm.name}…</p>;
}

export function AskDialog(props: DialogProps): ReactElement {
  const { editor } = useEnvironment();
  const noun = useNoun();
  const arms = useArms();
  const [state, setState] = useState(useScreen.getState().problem);
  const [attempt, setAttempt] = useState(0);
  useEffect(() => lab.pause(), []);
  return (
    <Dialog
      {...props}
      title={`Ask about your own ${noun}`}
      description={`Change the ${noun}. A policy that is looking changes its words with it.`}
      size="full"
      footer={
        <>
          <Timeline />
          <Button icon={Dices} data-repeats onClick={() => setAttempt(attempt + 1)}>
            Ask again
          </Button>
        </>
      }
    >
      <div className="ask">
        {editor && <ProblemEditor editor={editor} state={state} onChange={setState} />}
        <div className="ask-answers">
          <VerdictLegend />
          {arms.map((arm) => (
            <Answer key={arm.id} {...{ arm, state, attempt }} />
          ))}
        </div>
      </div>
    </Dialog>
  );
}
