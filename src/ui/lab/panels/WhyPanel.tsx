import type { ReactElement } from "react";
import type { GradientSizes, WhyView } from "../../../messages/views";
import { formatValue } from "../../kit/format";
import { failureOf } from "../charts/stories";
import { ArmName, Bar } from "../../kit";
import { lab, useAbsence, useLab, useView } from "../../state";
import { Term } from "../../kit/Term";
import { accent } from "../controls/ArmChoice";
import { useSelectedArm } from "../../state/selected";
import { Opener, Panel } from "./Panel";
import { StepNote } from "./StepNote";
import { useScreen } from "../../state/screen";
import { GroupBars } from "./GroupBars";
import { rank } from "./groups";
import { Notices } from "./Notices";
import styles from "./why.module.css";

/** The failures that have a view of their own. */
const OWN_VIEWS: Readonly<Record<string, string>> = {
  "self-locking": "Its belief",
  "coherence-trap": "One group",
  "echo-trap": "One group",
};

function Forces({ gradient: { task, regulariser } }: { gradient: GradientSizes }): ReactElement {
  const larger = Math.max(task, regulariser) || 1;
  return (
    <figure className={`${styles.forces} numeric`}>
      <figcaption className={styles.caption}>What moves the weights (gradient)</figcaption>
      <span>Task</span>
      <Bar share={task / larger} colour="var(--accent)" />
      <span>{formatValue(task)}</span>
      <span>
        <Term id="regulariser">Regulariser</Term>
      </span>
      <Bar share={regulariser / larger} colour="var(--line-strong)" />
      <span>{formatValue(regulariser)}</span>
    </figure>
  );
}

export function Groups({ view }: { view: WhyView }): ReactElement {
  const filtering = useLab(({ selected }) => lab.settings(selected, view.step)["filter.enabled"]);
  const ranking = rank(view.groups);
  const total = view.groups.length;
  return (
    <figure className={`${styles.spreads} numeric`}>
      <figcaption className={styles.caption}>
        <Term id="rewardVariance">Rewards vary</Term> on {ranking.varying} of {total} prompts
      </figcaption>
      <GroupBars {...{ ranking, filtering }} />
    </figure>
  );
}

export function WhyPanel(): ReactElement {
  const arm = useSelectedArm();
  const { data: view, step, pending } = useView("why", arm.id);
  const absence = useAbsence(arm.id);
  const ownView = useLab((state) => OWN_VIEWS[failureOf(state.experiment.preset) ?? ""]);
  const unnamed = useScreen((state) => state.unnamed);
  const head = (
    <>
      <span className={styles.arm}>
        <ArmName index={arm.colour}>{arm.name}</ArmName>
      </span>
      <StepNote step={step} />
      {!unnamed && <Notices arm={arm} />}
    </>
  );
  return (
    <Panel spot="why" className={styles.why} title="Why" head={head} style={accent(arm.colour)}>
      <div className={styles.body} aria-busy={pending && !absence}>
        {view ? (
          <>
            <Groups view={view} />
            {view.gradient && <Forces gradient={view.gradient} />}
          </>
        ) : (
          <p className="step-note numeric">{absence}</p>
        )}
      </div>
      <div className="panel-foot">
        <Opener dialog="slowMotion">Slow motion</Opener>
        <Opener dialog="mechanism">Mechanism</Opener>
        {ownView && !unnamed && <Opener dialog="failure">{ownView}</Opener>}
      </div>
    </Panel>
  );
}
