import { useRef, type ComponentProps, type ReactElement } from "react";
import { Button } from "./Button";

/** A button that asks for a file. The same file may be chosen again. */
export function FileButton({
  onFile,
  ...button
}: Omit<ComponentProps<typeof Button>, "onClick"> & { onFile(file: File): void }): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          target.value = "";
          if (file) onFile(file);
        }}
      />
    </>
  );
}
