import type { ReactElement } from "react";
import { commandOf, isComparison, type Study } from "../../schema/sweeps/study";
import styles from "./sweep.module.css";

/** A command to copy, which breaks only between its flags. */
export function CommandLine({ title, command }: { title: string; command: string }): ReactElement {
  return (
    <div className="field">
      <h3 className="field-label">{title}</h3>
      <code className={styles.command}>
        {command.split(/(?<= )(?=--)/).map((flag, place) => (
          <span key={place}>{flag}</span>
        ))}
      </code>
    </div>
  );
}

export function Command({ sweep }: { sweep: Study }): ReactElement {
  const title = `The same ${isComparison(sweep) ? "comparison" : "sweep"} on the command line`;
  return <CommandLine title={title} command={commandOf(sweep)} />;
}
