import type { ReactElement } from "react";
import { useVerdictsGiven, VerdictLegend } from "../drawing";
import { Popover } from "../../kit";
import { useAbilities, useEnvironment } from "../../state";
import { useNoun } from "../../state/selected";
import styles from "./says.module.css";

/** The marks of a reasoning, which open to the rules by which they are given. Only a batch has `recurring` wording. */
export function ClaimLegend({ recurring }: { recurring?: boolean }): ReactElement | null {
  const { claimRule } = useEnvironment();
  const noun = useNoun();
  const isFreeText = !useAbilities().writePhrases;
  const isChecked = useVerdictsGiven().length > 0;
  if (!isChecked && !recurring) return null;
  const legend = (
    <button className={styles.claimLegend} aria-label="How phrases are marked">
      <VerdictLegend noun={recurring ? noun : undefined} />
    </button>
  );
  return (
    <Popover label="How phrases are marked" align="end" trigger={legend}>
      {!isFreeText && (
        <>
          <p>
            Each phrase is checked against the {noun} as it stood when the turn began. A phrase that claims
            nothing about it is <strong>generic</strong>.
          </p>
          {claimRule && <p>{claimRule}</p>}
          <p className="muted">Choose any phrase to see what else the policy could have said.</p>
        </>
      )}
      {isFreeText && isChecked && (
        <p>
          The task finds the claims in a reply, such as an equation or a move, and checks each against this{" "}
          {noun}. One that is right in itself, but not of this {noun}, is false.
        </p>
      )}
      {recurring && (
        <p>
          Four or more words in a row are marked if the same arm also wrote them for another {noun} in that
          step. Numbers and checked claims never are.
        </p>
      )}
    </Popover>
  );
}
