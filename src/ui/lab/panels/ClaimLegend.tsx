import type { ReactElement } from "react";
import { VerdictLegend } from "../drawing";
import { Popover } from "../../kit";
import { useAbilities, useEnvironment } from "../../state";
import { useNoun } from "../../state/selected";
import styles from "./says.module.css";

/** The three marks of a phrase, which open to the rule by which they are given. */
export function ClaimLegend(): ReactElement {
  const { claimRule } = useEnvironment();
  const noun = useNoun();
  if (!useAbilities().checkClaims)
    return <span className={`${styles.claimLegend} small muted`}>Free text has no phrases to check.</span>;
  const legend = (
    <button className={styles.claimLegend} aria-label="How phrases are marked">
      <VerdictLegend />
    </button>
  );
  return (
    <Popover label="How phrases are marked" align="end" trigger={legend}>
      <p>
        Each phrase is checked against the {noun} as it stood when the turn began. A phrase that claims
        nothing about it is <strong>generic</strong>.
      </p>
      {claimRule && <p>{claimRule}</p>}
      <p className="muted">Choose any phrase to see what else the policy could have said.</p>
    </Popover>
  );
}
