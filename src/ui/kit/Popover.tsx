import { Info } from "lucide-react";
import { Popover as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "./Button";

interface PopoverProps {
  /** A button. */
  trigger: ReactElement;
  /** Names the popover for screen readers. */
  label: string;
  side?: "top" | "right" | "bottom" | "left";
  align?: "start" | "center" | "end";
  open?: boolean;
  onOpenChange?(open: boolean): void;
  /** Mounted only while it is open. */
  children: ReactNode;
}

export function Popover({ trigger, label, side, align, children, ...state }: PopoverProps): ReactElement {
  return (
    <Radix.Root {...state}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="floating popover stack"
          aria-label={label}
          {...{ side, align }}
          sideOffset={6}
          collisionPadding={8}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** A small button that opens an explanation. */
export function Explained({ label, children }: Pick<PopoverProps, "label" | "children">): ReactElement {
  return (
    <Popover label={label} side="left" trigger={<IconButton icon={Info} size="small" label={label} />}>
      {children}
    </Popover>
  );
}
