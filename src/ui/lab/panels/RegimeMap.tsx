import type { ReactElement } from "react";
import { regimeOf, THRESHOLDS, type Place, type Regime } from "../../../analysis/diagnosis";
import { clamp } from "../../../rl/stats";
import { INFORMATION } from "../charts/stories";
import { useSize } from "../../kit";
import { lab } from "../../state";
import { useNoun } from "../../state/selected";
import { useScreen } from "../../state/screen";
import { Trail } from "../drawing";
import type { ArmVerdict } from "./useVerdicts";
import styles from "./verdict.module.css";

/** Where every run begins, and the far corner of the map. */
const START: Place = [1, 1];
const FAR: Place = [1.4, 1.75];

const { miLost, miKept, entropyLost, entropyHeld, miFloor } = THRESHOLDS;

/** The outline of each field, as `regimeOf` draws the borders. */
const FIELDS: Readonly<Record<Regime, readonly Place[]>> = {
  "Template collapse": [
    [0, FAR[1]],
    [miKept, FAR[1]],
    [miKept, entropyHeld],
    [miLost, entropyHeld],
    [miLost, entropyLost],
    [0, entropyLost],
  ],
  "Diverse reasoning": [
    [miKept, FAR[1]],
    FAR,
    [FAR[0], entropyLost],
    [miLost, entropyLost],
    [miLost, entropyHeld],
    [miKept, entropyHeld],
  ],
  "Low-entropy collapse": [
    [0, 0],
    [0, entropyLost],
    [miLost, entropyLost],
    [miLost, 0],
  ],
  "Compressed reasoning": [
    [miLost, 0],
    [miLost, entropyLost],
    [FAR[0], entropyLost],
    [FAR[0], 0],
  ],
};

/** An arm's way from where it parted from its parent. A run that is starting has not left the start. */
function wayOf({ arm: { fork }, verdict: { course, place }, trail }: ArmVerdict): Place[] {
  if (course === "starting") return [START];
  if (!place) return [];
  const own = trail.filter(({ step }) => step >= (fork?.step ?? 0)).map((point) => point.place);
  return [...(own.length === trail.length ? [START] : []), ...own, place];
}

function summaryOf({ arm, verdict: { course, place, title } }: ArmVerdict): string {
  if (course === "starting" || !place) return `${arm.name}: ${title}.`;
  const regime = regimeOf(place);
  return `${arm.name}: ${regime === title ? title : `${title}, in the field of ${regime.toLowerCase()}`}.`;
}

/** MI against entropy. Each arm stands where its verdict puts it. */
export function RegimeMap({ verdicts }: { verdicts: readonly ArmVerdict[] }): ReactElement {
  const [ref, { width, height, rem }] = useSize();
  const noun = useNoun();
  const unnamed = useScreen((state) => state.unnamed);
  const first = ({ arm }: ArmVerdict, key: string): number => lab.series(arm.id, key).mean[0];
  if (verdicts.some((one) => first(one, INFORMATION.key) < miFloor * first(one, INFORMATION.ceiling))) {
    return (
      <p className={styles.mapBlank}>
        Here the first reply says next to nothing about the {noun}, even before training. So MI has nothing to
        lose, and the map cannot show a collapse.
      </p>
    );
  }
  const pixels = ([mi, entropy]: Place): string =>
    [width * clamp(mi / FAR[0], 0, 1), height * (1 - clamp(entropy / FAR[1], 0, 1))]
      .map((pixel) => pixel.toFixed(1))
      .join(" ");
  const size = Math.max(0.4 * rem, height / 40);
  const summary = unnamed ? [] : verdicts.map(summaryOf);
  return (
    <div
      className={styles.map}
      role="img"
      aria-label={["Map of mutual information against entropy.", ...summary].join(" ")}
    >
      <span className={`${styles.mapAxis} ${styles.mapEntropy}`}>Entropy</span>
      <div ref={ref} className={styles.mapField} data-unnamed={unnamed}>
        <svg>
          {Object.entries(FIELDS).map(([regime, corners]) => (
            <path key={regime} className={styles.mapRegime} d={`M${corners.map(pixels).join("L")}Z`} />
          ))}
        </svg>
        {!unnamed &&
          Object.keys(FIELDS).map((regime) => <span key={regime}>{regime.replace(" ", "\n")}</span>)}
        <svg>
          {verdicts.map((verdict) => (
            <Trail
              key={verdict.arm.id}
              colour={verdict.arm.colour}
              places={wayOf(verdict).map(pixels)}
              size={size}
            />
          ))}
        </svg>
      </div>
      <span className={`${styles.mapAxis} ${styles.mapInformation}`}>Mutual information</span>
    </div>
  );
}
