import { useMemo, useState, type ReactElement } from "react";
import type { Arm } from "../../../formats/experiment";
import type { ProbeRecord } from "../../../messages/views";
import { formatShare, formatValue } from "../../kit/format";
import { ArmName, Choices, Popover } from "../../kit";
import { useNoun } from "../../state/selected";
import { armColour } from "../../kit/theme/arms";
import { useEnvironment, useMeasurement, useView } from "../../state";
import { Phrases, Picture, ShareGrid, type Cell } from "../drawing";
import { StepNote } from "./StepNote";
import { pointing, posterior } from "./crossScores";
import styles from "./which.module.css";

/** More problems than this make cells too small to see or to hit. */
export const MATRIX_SIZE = 12;
export const MATCHED = "probe/retrieval";
/** A share is drawn this much stronger than it is, so that a weak diagonal still shows. */
const CONTRAST = 1.6;

function CellDetail({ cross, cell: [row, column] }: { cross: ProbeRecord; cell: Cell }): ReactElement {
  const env = useEnvironment();
  const noun = useNoun();
  const [sample, setSample] = useState("0");
  const samples = cross.rows.filter(({ problem }) => problem === row);
  const { logProbs, ...reply } = samples[Number(sample)];
  const shares = posterior(logProbs);
  return (
    <div className={`stack ${styles.cellDetail}`}>
      <div className="row">
        <h3>
          Written for {noun} {row + 1}
        </h3>
        <Choices
          label="Sample"
          value={sample}
          onValueChange={setSample}
          options={samples.map((_, index) => ({ value: String(index), label: index + 1 }))}
        />
      </div>
      <Phrases {...reply} />
      <div className={styles.cellProblems}>
        {[...new Set([row, column])].map((problem) => (
          <figure key={problem}>
            <Picture env={env} state={cross.states?.[problem]} text={cross.problems[problem]} />
            <figcaption>
              <strong>{formatShare(shares[problem])}</strong>{" "}
              {problem === row ? `its own ${noun}` : `${noun} ${problem + 1}`}
              <div className="muted numeric">log p = {formatValue(logProbs[problem])}</div>
            </figcaption>
          </figure>
        ))}
      </div>
      <p className="muted">
        The share is how likely each is to have prompted this reasoning, out of {cross.problems.length}. A
        blind guess gives {formatShare(1 / cross.problems.length)}.
      </p>
    </div>
  );
}

/** One arm's cross-scoring. A click, or the arrow keys and Enter, opens a cell. */
export function Matrix({ arm }: { arm: Arm }): ReactElement {
  const { data: view, pending } = useView("policy", arm.id);
  const matched = useMeasurement(arm.id, MATCHED);
  // An open cell keeps the scores that it was opened on, while training goes on.
  const [opened, setOpened] = useState<ProbeRecord>();
  const cross = opened ?? view?.probe;
  const [cell, setCell] = useState<Cell>([0, 0]);
  const noun = useNoun();
  const shares = useMemo(() => (cross ? pointing(cross, MATRIX_SIZE) : []), [cross]);
  const grid = (
    <ShareGrid
      shares={shares.map((cells) => cells.map((share) => Math.min(1, CONTRAST * share)))}
      colour={armColour(arm.colour)}
      cell={cell}
      onPoint={(pointed) => opened || setCell(pointed)}
      aria-disabled={!cross}
      aria-label={`${arm.name}: reasoning for ${noun} ${cell[0] + 1} against ${noun} ${cell[1] + 1}, ${formatShare(shares[cell[0]]?.[cell[1]])}. Arrow keys move.`}
    >
      {/* The panel names the step of the measurement. */}
      {cross?.step !== matched?.step && <StepNote step={cross?.step} />}
    </ShareGrid>
  );
  return (
    <figure className={styles.matrix} aria-busy={pending}>
      <Popover
        trigger={grid}
        label="A cell of the matrix"
        side="left"
        open={Boolean(opened)}
        onOpenChange={(open) => setOpened(open ? view?.probe : undefined)}
      >
        {cross && <CellDetail cross={cross} cell={cell} />}
      </Popover>
      <figcaption>
        <ArmName index={arm.colour}>
          <span className={styles.matrixWord}>{arm.name}: </span>
          {formatShare(matched?.value)}
        </ArmName>
      </figcaption>
    </figure>
  );
}
