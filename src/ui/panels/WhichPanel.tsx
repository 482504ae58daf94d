import { Info } from "lucide-react";
import type { ReactElement } from "react";
import { Button, IconButton, Popover } from "../kit";
import { useArms } from "../lab";
import { useNoun } from "../screen/hooks";
import { Pointable } from "../screen/Pointable";
import { openDialog } from "../screen/view";
import { Matrix, MATRIX_SIZE } from "./Matrix";
import { RegimeMap } from "./RegimeMap";
import { useVerdicts } from "./useVerdicts";
import "./which.css";

function Explanation({ noun }: { noun: string }): ReactElement {
  return (
    <div className="stack">
      <p>
        <strong>The matrix.</strong> Each row is the reasoning written for one {noun}, and each column is a{" "}
        {noun} that it might have been written for. The stronger a cell, the better that {noun} explains that
        reasoning. Mutual information is computed from these scores; the first {MATRIX_SIZE} rows and columns
        are drawn.
      </p>
      <p>
        <strong>Matched</strong> is how often a reasoning fits its own {noun} better than any other.
      </p>
      <p>
        <strong>The map</strong> shows RAGEN-2's four regimes, and the way that each arm has come. The paper
        draws no borders; ours lie at half of the base policy's values, so every run starts in the middle of
        the upper right field. The far edges are the ceilings.
      </p>
    </div>
  );
}

export function WhichPanel(): ReactElement {
  const arms = useArms();
  const noun = useNoun();
  return (
    <section className="panel which" aria-labelledby="which-title">
      <div className="panel-head">
        <h2 id="which-title">Which {noun} was that?</h2>

        <Button size="small" className="pushed" onClick={() => openDialog("matchGame")}>
          Guess
        </Button>
      </div>
      <Pointable spot="matrix" className="matrices" data-arms={arms.length}>
        {arms.map((arm) => (
          <Matrix key={arm.id} arm={arm} />
        ))}
        {arms.length === 1 && (
          <p className="matrices-note">
            Each row is a reasoning, and each column a {noun}. <strong>A strong diagonal</strong> means that
            you can tell the {noun} from the words alone.
          </p>
        )}
      </Pointable>
      <Pointable spot="map" className="map-holder">
        <RegimeMap verdicts={useVerdicts()} />
        <Popover
          label="How to read this"
          trigger={<IconButton icon={Info} size="small" label="How to read this" />}
        >
          {" "}
          <Explanation noun={noun} />{" "}
        </Popover>
      </Pointable>
    </section>
  );
}
