import {
  useId,
  type ChangeEvent,
  type InputHTMLAttributes,
  type ReactElement,
  type ReactNode,
  type Ref,
} from "react";

type Box = HTMLInputElement | HTMLTextAreaElement;

interface TextFieldProps extends Omit<InputHTMLAttributes<Box>, "onChange"> {
  ref?: Ref<HTMLInputElement & HTMLTextAreaElement>;
  label: string;
  hideLabel?: boolean;
  hint?: ReactNode;
  /** Shown in the hint's place, and announced. */
  error?: string;
  /** More than one makes it a text area. */
  rows?: number;
  mono?: boolean;
  onValueChange?(value: string): void;
}

export function TextField(props: TextFieldProps): ReactElement {
  const { label, hideLabel, hint, error, rows = 1, mono, onValueChange, className = "", ...rest } = props;
  const id = useId();
  const box = {
    id,
    className: "field-box",
    "data-mono": mono,
    "aria-invalid": Boolean(error),
    "aria-describedby": error || hint ? `${id}-note` : undefined,
    onChange: (event: ChangeEvent<Box>) => onValueChange?.(event.target.value),
    ...rest,
  };
  return (
    <div className={`field ${className}`}>
      <label htmlFor={id} className={hideLabel ? "visually-hidden" : "field-label"}>
        {label}
      </label>
      {rows > 1 ? <textarea rows={rows} {...box} /> : <input {...box} />}
      {(error || hint) && (
        <p
          id={`${id}-note`}
          className={error ? "field-error" : "small muted"}
          role={error ? "alert" : undefined}
        >
          {error || hint}
        </p>
      )}
    </div>
  );
}

/** The box in a dialog's toolbar that narrows its list. */
export function SearchField(props: TextFieldProps): ReactElement {
  return <TextField hideLabel type="search" className="search" placeholder={props.label} {...props} />;
}
