/** Parts that the forms of a sweep and of a comparison share. */
import { Check } from "lucide-react";
import type { ReactElement } from "react";
import { Button, TextField, type Option } from "../kit";
import styles from "./sweep.module.css";

interface TogglesProps {
  label: string;
  options: readonly Option[];
  chosen: readonly string[];
  /** In the order of the options. */
  onChange(chosen: string[]): void;
}

export function Toggles({ label, options, chosen, onChange }: TogglesProps): ReactElement {
  const values = options.map(({ value }) => value);
  return (
    <div className={`row ${styles.choices}`} role="group" aria-label={label}>
      {options.map(({ value, label }) => (
        <Button
          key={value}
          size="small"
          icon={chosen.includes(value) ? Check : undefined}
          aria-pressed={chosen.includes(value)}
          onClick={() => onChange(values.filter((other) => chosen.includes(other) !== (other === value)))}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}

const SIZES = { seeds: "Seeds", seed: "First seed", steps: "Steps" } as const;
type Size = keyof typeof SIZES;

interface SizesProps {
  keys: readonly Size[];
  draft: Record<Size, string>;
  onChange(patch: Partial<Record<Size, string>>): void;
}

export function Sizes({ keys, draft, onChange }: SizesProps): ReactElement {
  return (
    <div className={styles.sizes}>
      {keys.map((key) => (
        <TextField
          key={key}
          label={SIZES[key]}
          inputMode="numeric"
          value={draft[key]}
          onValueChange={(text) => onChange({ [key]: text })}
        />
      ))}
    </div>
  );
}
