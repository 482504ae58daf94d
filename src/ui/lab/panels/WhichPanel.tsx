import type { ReactElement } from "react";
import { formatSteps } from "../../kit/format";
import { Explained } from "../../kit";
import { lab, useArms, useLab } from "../../state";
import { useNoun } from "../../state/selected";
import { Opener, Panel } from "./Panel";
import { MATCHED, Matrix, MATRIX_SIZE } from "./Matrix";
import styles from "./which.module.css";

function Explanation({ noun }: { noun: string }): ReactElement {
  return (
    <Explained label="How to read the matrix">
      <p>
        <strong>The matrix.</strong> Each row is the reasoning written for one {noun}, and each column is a{" "}
        {noun} that it might have been written for. The stronger a cell, the better that {noun} explains that
        reasoning. Mutual information is computed from these scores; the first {MATRIX_SIZE} rows and columns
        are drawn.
      </p>
      <p>
        <strong>Matched</strong> is how often a reasoning fits its own {noun} better than any other.
      </p>
    </Explained>
  );
}

function MatchedAt(): ReactElement {
  const steps = useLab(({ experiment: { arms } }) =>
    formatSteps(arms.flatMap(({ id }) => lab.measurement(id, MATCHED)?.step ?? [])),
  );
  return <span className="step-note numeric">{steps && `Matched at ${steps}`}</span>;
}

export function WhichPanel(): ReactElement {
  const arms = useArms();
  const noun = useNoun();
  return (
    <Panel spot="matrix" className={styles.which} title={`Which ${noun} was that?`}>
      <div className={styles.matrices} data-arms={arms.length}>
        {arms.map((arm) => (
          <Matrix key={arm.id} arm={arm} />
        ))}
        {arms.length === 1 && (
          <p className={styles.matricesNote}>
            A strong diagonal means that you can tell the {noun} from the reasoning alone.
          </p>
        )}
      </div>
      <div className="panel-foot">
        <MatchedAt />
        <Opener dialog="matchGame" className="pushed">
          Guess
        </Opener>
        <Explanation noun={noun} />
      </div>
    </Panel>
  );
}
