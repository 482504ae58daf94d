import { CircleAlert, CircleDashed, CircleSlash } from "lucide-react";
import { useMemo, type ReactElement } from "react";
import { coherenceSignatures, DIAGNOSIS_KEYS } from "../../../analysis/diagnosis";
import { lab } from "../../state";
import { Term } from "../../kit/Term";
import styles from "./failure.module.css";

/** CARL's five signatures of the coherence trap, for one arm up to `step`. */
export function Signatures({ armId, step }: { armId: number; step: number }): ReactElement {
  const signatures = useMemo(
    () => coherenceSignatures(lab.reports(armId, step, DIAGNOSIS_KEYS)),
    [armId, step],
  );
  return (
    <section className={styles.signatures}>
      <h3>
        Signatures of the <Term id="coherenceTrap">coherence trap</Term>:{" "}
        {signatures.filter(({ present }) => present).length} of {signatures.length}
      </h3>
      <ol>
        {signatures.map(({ id, title, present, evidence }) => {
          const [Icon, label] = present
            ? [CircleAlert, "Present:"]
            : present === null
              ? [CircleSlash, "Unknown:"]
              : [CircleDashed, "Absent:"];
          return (
            <li key={id} data-present={present}>
              <Icon role="img" aria-label={label} />
              <div>
                <strong>{title}</strong>
                <p className="muted">{evidence}</p>
              </div>
            </li>
          );
        })}
      </ol>
      <p className="small muted">
        None is enough alone. A solved task or an <Term id="echoTrap">echo trap</Term> can show several, but
        keeps its success.
      </p>
    </section>
  );
}
