import { Maximize2, Minimize2 } from "lucide-react";
import { useEffect, useId, useRef, type ComponentProps, type ReactElement, type ReactNode } from "react";
import { Button, IconButton } from "../../kit";
import { Pointable } from "./Pointable";
import { enlarge, openDialog, useScreen, type DialogName, type Spot } from "../../state/screen";

/** Lets a part of the screen fill the window, and brings the rest back. */
export function EnlargeButton({ spot, name }: { spot: Spot; name: string }): ReactElement {
  const enlarged = useScreen((state) => state.enlarged === spot);
  const button = useRef<HTMLButtonElement>(null);
  // A phone comes back to where it had scrolled.
  useEffect(() => {
    const own = button.current;
    if (enlarged) return () => own?.scrollIntoView({ block: "center" });
  }, [enlarged]);
  return (
    <IconButton
      ref={button}
      size="small"
      className="enlarge"
      icon={enlarged ? Minimize2 : Maximize2}
      label={enlarged ? "Back to the whole screen (Esc)" : `Fill the window: ${name}`}
      onClick={() => enlarge(enlarged ? undefined : spot)}
    />
  );
}

/** A button in a panel's foot. */
export function Opener({
  dialog,
  ...rest
}: ComponentProps<typeof Button> & { dialog: DialogName }): ReactElement {
  return <Button size="small" variant="quiet" onClick={() => openDialog(dialog)} {...rest} />;
}

interface PanelProps extends ComponentProps<typeof Pointable> {
  title: string;
  hideTitle?: boolean;
  /** What stands beside the title. */
  head?: ReactNode;
}

/** A titled part of the main screen, which a lesson can ring and which can fill the window. */
export function Panel({ title, hideTitle, head, className, children, ...rest }: PanelProps): ReactElement {
  const id = useId();
  return (
    <Pointable role="region" aria-labelledby={id} className={`panel ${className}`} {...rest}>
      <div className="panel-head">
        <h2 id={id} className={hideTitle ? "visually-hidden" : undefined}>
          {title}
        </h2>
        {head}
        <EnlargeButton spot={rest.spot} name={title} />
      </div>
      {children}
    </Pointable>
  );
}
