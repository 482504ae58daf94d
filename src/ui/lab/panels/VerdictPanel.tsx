import type { ReactElement } from "react";
import { THRESHOLDS } from "../../../analysis/diagnosis";
import { formatShare } from "../../kit/format";
import { Explained } from "../../kit";
import { useAbsence } from "../../state";
import { useSelectedArm } from "../../state/selected";
import { Panel } from "./Panel";
import { useScreen } from "../../state/screen";
import { Basis, DiagnosisChip, Grounds } from "./DiagnosisChip";
import { RegimeMap } from "./RegimeMap";
import { useVerdicts } from "./useVerdicts";
import styles from "./verdict.module.css";

function Explanation(): ReactElement {
  return (
    <Explained label="How to read the map">
      <p>
        <strong>The map</strong> shows RAGEN-2's four regimes, and the way that each arm has come. Further
        right, the reasoning depends more on the problem. Further up, it is more varied.
      </p>
      <p>
        Each arm stands where its verdict puts it: at its recent mean, as a share of its start. It waits at
        the start until the first verdict, at step {THRESHOLDS.warmUp}.
      </p>
      <p>
        The paper draws no borders. Ours lie at half of the start's values. While entropy holds, less than{" "}
        {formatShare(THRESHOLDS.miKept)} of the mutual information already counts as a template.
      </p>
    </Explained>
  );
}

/** The selected arm's verdict, over the map on which every arm stands. */
export function VerdictPanel(): ReactElement {
  const { id } = useSelectedArm();
  const verdicts = useVerdicts();
  const absence = useAbsence(id);
  const unnamed = useScreen((state) => state.unnamed);
  const enlarged = useScreen((state) => state.enlarged === "map");
  const selected = verdicts.find(({ arm }) => arm.id === id);
  const chip = selected ? <DiagnosisChip {...selected} /> : <span className="step-note">{absence}</span>;
  return (
    <Panel spot="map" className={styles.verdict} title={unnamed ? "Map" : "Verdict"} head={!unnamed && chip}>
      <div className={styles.body}>
        <div className={styles.mapHolder}>
          <RegimeMap verdicts={verdicts} />
          {!unnamed && <Explanation />}
        </div>
        {enlarged && !unnamed && (
          <div className={`stack ${styles.list}`} role="group" aria-label="Each arm's evidence" tabIndex={0}>
            {verdicts.map((verdict) => (
              <Grounds key={verdict.arm.id} {...verdict} />
            ))}
            {verdicts.length > 0 && <Basis {...verdicts[0]} />}
          </div>
        )}
      </div>
    </Panel>
  );
}
