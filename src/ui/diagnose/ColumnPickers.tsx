import type { ReactElement } from "react";
import { ROLES } from "../../analysis/logs/keys";
import { labelOf, MAPPABLE } from "../../analysis/diagnosis/metrics";
import { Select } from "../kit";
import { read, type Choice } from "./opened";
import styles from "./logs.module.css";

const LISTED = 1000;
/** No column's name has a line break. */
const AUTOMATIC = "\n";
const ROLE_LABELS: Readonly<Record<string, string>> = { step: "Step", prompt: "Prompt", reply: "Reply" };

interface ColumnPickersProps {
  choice: Choice;
  /** What a key was read from, if the user has not said. */
  found?(key: string): string | undefined;
}

/** Lets the user say which column is which. Each choice reads the files again. */
export function ColumnPickers({ choice, found }: ColumnPickersProps): ReactElement {
  const columns = (choice.columns ?? []).slice(0, LISTED).map((column) => ({ value: column, label: column }));
  const pick = (key: string, column: string): void => {
    const picked = Object.entries({ ...choice.mapping, [key]: column });
    void read({ ...choice, mapping: Object.fromEntries(picked.filter(([, name]) => name !== AUTOMATIC)) });
  };
  return (
    <div className={styles.pickers} role="group" aria-label="Columns">
      {[...MAPPABLE, ...ROLES].map((key) => (
        <Select
          key={key}
          label={ROLE_LABELS[key] ?? labelOf(key)}
          showLabel
          value={choice.mapping[key] ?? AUTOMATIC}
          options={[
            { value: AUTOMATIC, label: found?.(key) ? `Found: ${found(key)}` : "Automatic" },
            ...columns,
          ]}
          onValueChange={(column) => pick(key, column)}
        />
      ))}
    </div>
  );
}
