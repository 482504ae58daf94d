import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useState, type ReactElement, type ReactNode } from "react";
import { Button } from "./Button";
import { DOUBLE_CLICK_MS } from "./doubleClicks";
import { Drafts, type Settle } from "./drafts";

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
  const [openedAt] = useState(() => performance.now());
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
      // Only the scrim closes it: not a toast above it, nor the rest of the double click that opened it.
      onPointerDownOutside={(event) => {
        const onScrim = (event.target as Element).matches(".dialog-scrim");
        if (!onScrim || event.timeStamp - openedAt < DOUBLE_CLICK_MS) event.preventDefault();
      }}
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
  const [drafts] = useState(() => new Set<Settle>());
  const close = (): void => {
    if ([...drafts].map((settle) => settle()).every(Boolean)) props.onOpenChange(false);
  };
  return (
    <Radix.Root open={props.open} onOpenChange={close}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-scrim" />
        <div>
          <Drafts value={drafts}>
            <Frame {...props} />
          </Drafts>
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}
