import {
  use,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type ComponentProps,
  type ReactElement,
} from "react";
import { Drafts, type Settle } from "./drafts";
import { TextField } from "./TextField";

interface DraftFieldProps extends Omit<ComponentProps<typeof TextField>, "error" | "onValueChange" | "ref"> {
  value: string | number;
  /** Gives the reason if the text is refused. The text then stays in the box, to be corrected. */
  onCommit(text: string): string | undefined;
}

interface Draft {
  readonly text: string;
  readonly error?: string;
  /** Whether it has kept its dialog open once. */
  readonly held?: boolean;
}

/** A value that takes effect on Enter, on leaving the box, and when its dialog closes. */
export function DraftField({ value, onCommit, ...field }: DraftFieldProps): ReactElement {
  const [draft, setDraft] = useState<Draft>();
  const box = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const drafts = use(Drafts);

  /** Gives the draft back if it is refused. */
  function commit(): Draft | undefined {
    const error = draft && draft.text !== String(value) ? onCommit(draft.text) : undefined;
    const refused = draft && error ? { ...draft, error } : undefined;
    setDraft(refused);
    return refused;
  }

  const settle = useEffectEvent((): boolean => {
    const refused = commit();
    if (!refused || refused.held) return true;
    setDraft({ ...refused, held: true });
    box.current?.focus();
    return false;
  });
  useEffect(() => {
    const entry: Settle = () => settle();
    drafts?.add(entry);
    return () => void drafts?.delete(entry);
  }, [drafts]);

  return (
    <TextField
      {...field}
      ref={box}
      value={draft?.text ?? value}
      error={draft?.held ? `${draft.error} Correct it, or close again to keep ${value}.` : draft?.error}
      onValueChange={(text) => setDraft({ text })}
      onBlur={commit}
      onKeyDown={({ key }) => key === "Enter" && commit()}
    />
  );
}
