import type { LucideIcon } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

interface MenuProps {
  /** A button. */
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "start", children }: MenuProps): ReactElement {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="floating menu" align={align} sideOffset={6} collisionPadding={8}>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  description?: string;
  /** Shown at the right, such as a key or a tick. */
  aside?: ReactNode;
  disabled?: boolean;
  onSelect(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, description, aside, children, ...rest }: MenuItemProps): ReactElement {
  return (
    <Radix.Item className="menu-item" {...rest}>
      {Icon && <Icon aria-hidden />}
      <span className="menu-text">
        {children}
        {description && <span className="menu-description">{description}</span>}
      </span>
      {aside}
    </Radix.Item>
  );
}

export function MenuHeading({ children }: { children: ReactNode }): ReactElement {
  return <Radix.Label className="menu-heading eyebrow">{children}</Radix.Label>;
}

export function MenuSeparator(): ReactElement {
  return <Radix.Separator className="menu-separator" />;
}
