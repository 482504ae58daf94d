/** What stands above and below the figures of any set of runs. */
import type { ReactElement } from "react";
import type { Digests } from "../../sweeps/results/record";
import { inScreenWords } from "../../config/screenWords";
import { runName, type Plan } from "../../sweeps/plan/runs";
import { pageRegistry } from "../state";
import { Callout } from "../kit";
import styles from "./sweep.module.css";

export function Warnings({ warnings }: { warnings: readonly string[] }): ReactElement | null {
  if (warnings.length === 0) return null;
  return (
    <Callout mood="warn">
      {warnings.map((warning) => (
        <p key={warning}>{inScreenWords(warning, pageRegistry())}</p>
      ))}
    </Callout>
  );
}

export function Faults({ plan, digests }: { plan: Plan; digests: Digests }): ReactElement[] {
  return (["failed", "diverged"] as const).flatMap((status) => {
    const runs = plan.runs.filter(({ index }) => digests[index]?.status === status);
    if (runs.length === 0) return [];
    return (
      <Callout key={status} mood={status === "failed" ? "bad" : "warn"}>
        {runs.length === 1 ? `One run ${status}:` : `${runs.length} runs ${status}. The first was`}{" "}
        {runName(plan, runs[0])}. {inScreenWords(digests[runs[0].index]?.error ?? "", pageRegistry())}
      </Callout>
    );
  });
}

/** A command to copy, which breaks only between its flags. */
export function Command({ command }: { command: string }): ReactElement {
  return (
    <div className="field">
      <h3 className="field-label">The same on the command line</h3>
      <code className={styles.command}>
        {command.split(/(?<= )(?=--)/).map((flag, place) => (
          <span key={place}>{flag}</span>
        ))}
      </code>
    </div>
  );
}
