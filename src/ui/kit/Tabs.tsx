import { Tabs as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

interface TabsProps<Value extends string> {
  label: string;
  tabs: readonly { value: Value; label: ReactNode; content: ReactNode }[];
  /** Without it, the tabs keep their own state and start at the first. */
  value?: Value;
  onValueChange?(value: Value): void;
}

export function Tabs<Value extends string>({
  label,
  tabs,
  value,
  onValueChange,
}: TabsProps<Value>): ReactElement {
  return (
    <Radix.Root
      value={value}
      defaultValue={tabs[0].value}
      onValueChange={(next) => onValueChange?.(next as Value)}
    >
      <Radix.List className="tabs" aria-label={label}>
        {tabs.map((tab) => (
          <Radix.Trigger key={tab.value} value={tab.value} className="tab">
            {tab.label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {tabs.map((tab) => (
        <Radix.Content key={tab.value} value={tab.value}>
          {tab.content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
