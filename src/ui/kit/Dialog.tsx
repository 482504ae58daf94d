import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useState, type ReactElement, type ReactNode } from "react";
import { Button } from "./Button";

/** What the screen passes to every dialog that it mounts. */
export interface DialogProps {
  open: boolean;
  onOpenChange(open: boolean): void;
}

interface FrameProps extends DialogProps {
  title: string;
  description?: ReactNode;
  /** 28, 42 or 66 rem wide. `full` is as wide as `large`, and keeps its height while its content changes. */
  size?: "small" | "medium" | "large" | "full";
  /** Stays in sight above the scrolling body. */
  toolbar?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

/** The control that has the focus or, if that is an item of a menu about to close, the menu's button. */
function opener(): HTMLElement | null {
  const menuButton = document.activeElement?.closest("[role=menu]")?.getAttribute("aria-labelledby");
  return menuButton ? document.getElementById(menuButton) : (document.activeElement as HTMLElement | null);
}

function Frame({ title, description, size = "medium", toolbar, footer, children }: FrameProps): ReactElement {
  const [returnTo] = useState(opener);
  return (
    <Radix.Content
      className="dialog"
      data-size={size}
      {...(!description && { "aria-describedby": undefined })}
      onOpenAutoFocus={(event) => {
        event.preventDefault();
        (event.currentTarget as HTMLElement).focus();
      }}
      onCloseAutoFocus={() => returnTo?.focus()}
    >
      <div className="dialog-head">
        <div>
          <Radix.Title className="dialog-title">{title}</Radix.Title>
          {description && <Radix.Description className="muted">{description}</Radix.Description>}
        </div>
        <Radix.Close asChild>
          <Button variant="quiet" icon={X} aria-label="Close" className="icon-button" />
        </Radix.Close>
      </div>
      {toolbar && <div className="dialog-toolbar">{toolbar}</div>}
      <div className="dialog-body" tabIndex={0}>
        {children}
      </div>
      {footer && <div className="dialog-foot">{footer}</div>}
    </Radix.Content>
  );
}

export function Dialog(props: FrameProps): ReactElement {
  return (
    <Radix.Root open={props.open} onOpenChange={props.onOpenChange}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-scrim" />
        <div>
          <Frame {...props} />
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}
