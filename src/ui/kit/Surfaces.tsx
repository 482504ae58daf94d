import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from "lucide-react";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import { IconButton } from "./Button";

export type Mood = "neutral" | "good" | "warn" | "bad";

const ICONS = { neutral: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export function Card({ className = "", ...rest }: ComponentProps<"div">): ReactElement {
  return <div className={`card ${className}`} {...rest} />;
}

export function Badge({ mood = "neutral", children }: { mood?: Mood; children: ReactNode }): ReactElement {
  return (
    <span className="badge" data-mood={mood}>
      {children}
    </span>
  );
}

interface CalloutProps {
  mood?: Mood;
  /** Buttons, shown after the text. */
  actions?: ReactNode;
  onDismiss?(): void;
  children: ReactNode;
}

/** A message that screen readers announce. */
export function Callout({ mood = "neutral", actions, onDismiss, children }: CalloutProps): ReactElement {
  const Icon = ICONS[mood];
  return (
    <div className="callout" data-mood={mood} role={mood === "bad" ? "alert" : "status"}>
      <Icon aria-hidden />
      <div className="callout-text">{children}</div>
      {actions && <div className="row">{actions}</div>}
      {onDismiss && <IconButton icon={X} label="Dismiss" size="small" onClick={onDismiss} />}
    </div>
  );
}

/** A share from 0 to 1 as a bar. Put the number beside it: the bar is hidden from screen readers. */
export function Bar({ share, colour }: { share: number; colour?: string }): ReactElement {
  return (
    <span className="bar" aria-hidden>
      <span style={{ width: `${100 * share}%`, background: colour }} />
    </span>
  );
}
