import type { LucideIcon } from "lucide-react";
import { Tooltip } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  /** One `primary` a view. `quiet` has no outline. */
  variant?: "primary" | "plain" | "quiet" | "danger";
  size?: "small" | "medium";
  icon?: LucideIcon;
}

export function Button({
  variant = "plain",
  size = "medium",
  icon: Icon,
  className = "",
  children,
  ...rest
}: ButtonProps): ReactElement {
  return (
    <button type="button" className={`button ${className}`} data-variant={variant} data-size={size} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

/** A quiet button of a toolbar. Where a style sheet sets `--named: 0`, its name is left to screen readers. */
export function Tool({ className = "", children, ...rest }: ButtonProps): ReactElement {
  return (
    <Button variant="quiet" className={`tool ${className}`} {...rest}>
      <span>{children}</span>
    </Button>
  );
}

/** A few words on hover and on focus. Never the only place where something is said. */
export function Hint({ text, children }: { text: ReactNode; children: ReactElement }): ReactElement {
  return (
    <Tooltip.Provider delayDuration={400} disableHoverableContent>
      <Tooltip.Root>
        <Tooltip.Trigger
          asChild
          // A dialog that opens or closes moves the focus too, and that should raise no hint.
          onFocus={(event) => !event.currentTarget.matches(":focus-visible") && event.preventDefault()}
        >
          {children}
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content className="hint" sideOffset={6} collisionPadding={8}>
            {text}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}

export function IconButton({
  label,
  variant = "quiet",
  className = "",
  ...rest
}: Omit<ButtonProps, "children"> & { icon: LucideIcon; label: string }): ReactElement {
  return (
    <Hint text={label}>
      <Button aria-label={label} variant={variant} className={`icon-button ${className}`} {...rest} />
    </Hint>
  );
}
