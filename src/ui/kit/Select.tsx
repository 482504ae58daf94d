import { Check, ChevronDown } from "lucide-react";
import { Select as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

export interface Option<Value extends string = string> {
  readonly value: Value;
  readonly label: ReactNode;
  readonly description?: string;
}

interface SelectProps<Value extends string> {
  label: string;
  /** Shows the label inside the control, above the value. */
  showLabel?: boolean;
  value: Value | undefined;
  placeholder?: string;
  options: readonly Option<Value>[];
  onValueChange(value: Value): void;
  disabled?: boolean;
}

export function Select<Value extends string>(props: SelectProps<Value>): ReactElement {
  const { label, showLabel, value, placeholder, options, onValueChange, disabled } = props;
  return (
    <Radix.Root value={value ?? ""} onValueChange={onValueChange} disabled={disabled}>
      <Radix.Trigger
        className="select"
        data-labelled={showLabel}
        aria-label={label}
        // A letter must not choose an option while the list is shut: a choice can restart the run.
        onKeyDown={(event) =>
          /^\S$/.test(event.key) && !event.ctrlKey && !event.metaKey && event.preventDefault()
        }
      >
        <span className="select-text">
          {showLabel && <span className="select-label">{label}</span>}
          <span className="select-value">
            <Radix.Value placeholder={placeholder} />
          </span>
        </span>
        <ChevronDown aria-hidden />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="floating menu"
          aria-label={label}
          position="popper"
          sideOffset={6}
          collisionPadding={8}
        >
          <Radix.Viewport>
            {options.map((option) => (
              <Radix.Item key={option.value} value={option.value} className="menu-item">
                <span className="menu-text">
                  <Radix.ItemText>{option.label}</Radix.ItemText>
                  {option.description && <span className="menu-description">{option.description}</span>}
                </span>
                <Radix.ItemIndicator asChild>
                  <Check aria-hidden />
                </Radix.ItemIndicator>
              </Radix.Item>
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
