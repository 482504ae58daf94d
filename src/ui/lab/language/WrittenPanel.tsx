import { Pencil, Settings2 } from "lucide-react";
import type { ReactElement } from "react";
import { stream } from "../../../rl/random";
import type { Arm } from "../../../schema/formats/experiment";
import type { Activity } from "../../../schema/messages";
import { formatShare } from "../../kit/format";
import { ArmName, Button } from "../../kit";
import { lab, useAbsence, useActivity, useArms, useEnvironment, useLab } from "../../state";
import { useNoun } from "../../state/selected";
import { Panel } from "../panels/Panel";
import { askAbout, openDialog } from "../../state/screen";
import { Drafts, Replies } from "./Replies";
import languageStyles from "./language.module.css";
import saysStyles from "../panels/says.module.css";

const DOING = { rollout: "Writing", credit: "Scoring", update: "Learning from", metrics: "Measuring" };

function activityText({ phase, step, share, secondsLeft }: Activity): string {
  if (phase === "loading") return `Loading the model, ${formatShare(share)}`;
  return `${DOING[phase]} step ${step}${secondsLeft ? `, ${Math.ceil(secondsLeft)} s left` : ""}`;
}

function ArmReplies({ arm }: { arm: Arm }): ReactElement {
  const cursor = useLab((state) => state.cursor);
  const head = useLab((state) => state.progress[arm.id]?.head ?? -1);
  const busy = useLab(
    ({ status, fault }) => !fault && (head < cursor || (status === "playing" && head === cursor)),
  );
  const told = useActivity()[arm.id];
  const activity = busy && told && (told.phase === "loading" || told.step > head) ? told : undefined;
  const absence = useAbsence(arm.id);
  const groups = useLab(() => lab.transcript(arm.id, cursor)?.groups);
  const drafts = activity?.drafts?.some(({ text }) => text) && activity.drafts;
  const waiting = absence ?? (head < 0 ? "Opening the model…" : "No replies were stored for this step.");
  return (
    <section className={languageStyles.writtenArm} aria-label={`${arm.name}'s replies`}>
      <p className={languageStyles.writtenHead}>
        <ArmName index={arm.colour}>{arm.name}</ArmName>
        <span className="step-note numeric">
          {activity ? activityText(activity) : groups && `step ${cursor}`}
        </span>
      </p>
      <div className={languageStyles.writtenScroll} tabIndex={0}>
        {drafts ? (
          <Drafts drafts={drafts} />
        ) : groups ? (
          <Replies groups={groups} />
        ) : (
          !activity && <p className="muted small">{waiting}</p>
        )}
      </div>
    </section>
  );
}

/** What a language model wrote in training. It is read from what each step stored, so it never asks the model. */
export function WrittenPanel(): ReactElement {
  const arms = useArms();
  const env = useEnvironment();
  const noun = useNoun();
  return (
    <Panel spot="says" className={`${saysStyles.says} written`} title="What it says">
      <div className={languageStyles.writtenArms}>
        {arms.map((arm) => (
          <ArmReplies key={arm.id} arm={arm} />
        ))}
      </div>
      <div className="panel-foot">
        <span className={`${languageStyles.writtenNote} muted`}>Free text has no phrases to check.</span>
        {env.editor && (
          <Button
            size="small"
            variant="quiet"
            icon={Pencil}
            onClick={() => askAbout(env.start("heldOut", stream(0, "a person's problem")))}
          >
            Your own {noun}
          </Button>
        )}
        <Button size="small" variant="quiet" icon={Settings2} onClick={() => openDialog("model")}>
          Model and prompt
        </Button>
      </div>
    </Panel>
  );
}
