import { X } from "lucide-react";
import type { ReactElement } from "react";
import { describeMetric } from "../../../messages/metrics";
import { Button, Select, type Option } from "../../kit";
import { pageRegistry } from "../../state";

const MAX_PANELS = 9;

export function metricOption(key: string): Option {
  return { value: key, label: describeMetric(key, pageRegistry()).label, description: key };
}

interface PanelPickerProps {
  chosen: readonly string[];
  available: readonly string[];
  onChange(chosen: readonly string[]): void;
}

/** The metrics that have a panel in a figure. */
export function PanelPicker({ chosen, available, onChange }: PanelPickerProps): ReactElement {
  const others = available.filter((key) => !chosen.includes(key));
  return (
    <>
      {chosen.map(metricOption).map(({ value, label }) => (
        <Button
          key={value}
          size="small"
          icon={X}
          aria-label={`Remove the panel ${label}`}
          disabled={chosen.length === 1}
          onClick={() => onChange(chosen.filter((other) => other !== value))}
        >
          {label}
        </Button>
      ))}
      <Select
        label="Add a panel"
        placeholder="Add a panel"
        value={undefined}
        disabled={chosen.length >= MAX_PANELS || others.length === 0}
        options={others.map(metricOption)}
        onValueChange={(key) => onChange([...chosen, key])}
      />
    </>
  );
}
