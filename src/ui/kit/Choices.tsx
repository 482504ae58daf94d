import { RadioGroup } from "radix-ui";
import type { ReactElement } from "react";
import type { Option } from "./Select";

interface ChoicesProps<Value extends string> {
  label: string;
  /** `segments` sit side by side; a `list` has room for sentences and descriptions. */
  layout?: "segments" | "list";
  value: Value | undefined;
  options: readonly Option<Value>[];
  onValueChange(value: Value): void;
  disabled?: boolean;
}

/** One of a few options, all in sight. */
export function Choices<Value extends string>(props: ChoicesProps<Value>): ReactElement {
  const { label, layout = "segments", value, options, onValueChange, disabled } = props;
  return (
    <RadioGroup.Root
      className="choices"
      data-layout={layout}
      aria-label={label}
      value={value ?? ""}
      {...{ onValueChange, disabled }}
    >
      {options.map((option) => (
        <RadioGroup.Item key={option.value} value={option.value} className="choice">
          <span className="menu-text">
            <span className="choice-label">{option.label}</span>
            {option.description && <span className="menu-description">{option.description}</span>}
          </span>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
