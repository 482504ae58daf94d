import { useState, type ReactElement } from "react";
import { TextField } from "../kit";

interface TypedValueProps {
  label: string;
  value: string | number;
  disabled?: boolean;
  /** Gives the reason if the text is refused. The text then stays in the box, to be corrected. */
  onCommit(text: string): string | undefined;
}

/** A value that takes effect on Enter, or on leaving the box. */
export function TypedValue({ label, value, disabled, onCommit }: TypedValueProps): ReactElement {
  const [draft, setDraft] = useState<{ text: string; error?: string }>();
  const commit = (): void => {
    if (!draft) return;
    const error = draft.text === String(value) ? undefined : onCommit(draft.text);
    setDraft(error ? { ...draft, error } : undefined);
  };
  return (
    <TextField
      hideLabel
      {...{ label, disabled }}
      value={draft?.text ?? value}
      error={draft?.error}
      onValueChange={(text) => setDraft({ text })}
      onBlur={commit}
      onKeyDown={({ key }) => key === "Enter" && commit()}
    />
  );
}
