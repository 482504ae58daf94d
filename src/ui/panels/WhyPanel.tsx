import { Footprints, Microscope, ScanSearch } from "lucide-react";
import type { ReactElement } from "react";
import { configAt } from "../../schema/run";
import type { GradientSizes, WhyView } from "../../schema/views";
import { formatValue } from "../charts/format";
import { failureOf } from "../charts/stories";
import { ArmName, Bar, Button } from "../kit";
import { useLab, useView } from "../lab";
import { Term } from "../learn/Term";
import { accent } from "../screen/ArmChoice";
import { useSelectedArm } from "../screen/hooks";
import { Pointable } from "../screen/Pointable";
import { openDialog, useScreen } from "../screen/view";
import { DiagnosisChip } from "./DiagnosisChip";
import { GroupBars } from "./GroupBars";
import { rank } from "./groups";
import { Notices } from "./Notices";
import { useVerdicts } from "./useVerdicts";
import "./why.css";

/** The failures that have a view of their own. */
const OWN_VIEWS: Readonly<Record<string, string>> = {
  "self-locking": "Its belief",
  "coherence-trap": "One group",
  "echo-trap": "One group",
};

function Forces({ gradient: { task, regulariser } }: { gradient: GradientSizes }): ReactElement {
  const larger = Math.max(task, regulariser) || 1;
  return (
    <figure className="forces numeric">
      <figcaption className="why-caption">
        <strong>What moves the weights?</strong> Gradient norm
      </figcaption>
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
  const { changes } = useSelectedArm();
  const config = useLab((state) => state.experiment.config);
  const filtering = configAt({ config, changes }, view.step)["filter.enabled"];
  const ranking = rank(view.groups);
  const total = view.groups.length;
  return (
    <figure className="spreads numeric">
      <figcaption className="why-caption">
        <strong>
          <Term id="rewardVariance">Rewards vary</Term> on {ranking.varying} of {total} prompts
        </strong>
        <span className="pushed">
          {ranking.kept} of {total} kept
        </span>
      </figcaption>
      <GroupBars {...{ ranking, filtering }} />
    </figure>
  );
}

export function WhyPanel(): ReactElement {
  const arm = useSelectedArm();
  const { data: view, pending } = useView("why", arm.id);
  const verdict = useVerdicts().find((one) => one.arm.id === arm.id);
  const ownView = useLab((state) => OWN_VIEWS[failureOf(state.experiment.preset) ?? ""]);
  const unnamed = useScreen((state) => state.unnamed);
  return (
    <Pointable
      spot="why"
      className="panel why"
      role="region"
      aria-labelledby="why-title"
      style={accent(arm.colour)}
    >
      <div className="panel-head">
        <h2 id="why-title">Why</h2>
        <span className="small why-arm">
          <ArmName index={arm.colour}>{arm.name}</ArmName>
        </span>
        {!unnamed && verdict && <DiagnosisChip {...verdict} />}
        {!unnamed && <Notices arm={arm} />}
        <span className="pushed" />
        {ownView && !unnamed && (
          <Button size="small" icon={ScanSearch} onClick={() => openDialog("failure")}>
            {ownView}
          </Button>
        )}
        <Button size="small" icon={Footprints} onClick={() => openDialog("slowMotion")}>
          Slow motion
        </Button>
        <Button size="small" icon={Microscope} onClick={() => openDialog("mechanism")}>
          Mechanism
        </Button>
      </div>
      <div className="why-body" aria-busy={pending}>
        {view && (
          <>
            <Groups view={view} />
            <Forces gradient={view.gradient} />
          </>
        )}
      </div>
    </Pointable>
  );
}
