import { Switch as Radix } from "radix-ui";
import type { ReactElement } from "react";

interface SwitchProps {
  label: string;
  hideLabel?: boolean;
  checked: boolean;
  onCheckedChange(checked: boolean): void;
  disabled?: boolean;
}

export function Switch({ label, hideLabel, ...rest }: SwitchProps): ReactElement {
  return (
    <label className="switch">
      <Radix.Root className="switch-track" aria-label={label} {...rest}>
        <Radix.Thumb className="switch-thumb" />
      </Radix.Root>
      {!hideLabel && label}
    </label>
  );
}
