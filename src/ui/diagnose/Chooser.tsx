import { ChevronDown, Files, FolderOpen } from "lucide-react";
import { useRef, type ReactElement } from "react";
import { Button, Menu, MenuItem } from "../kit";
import { chosenOf } from "./dropped";
import { EXAMPLES } from "./examples";
import { openAny, openExample, useOpened } from "./opened";

/** Asks for files or for a folder, which no browser's picker offers at once. */
export function Chooser(): ReactElement {
  const another = useOpened((state) => state.log !== undefined);
  const input = useRef<HTMLInputElement>(null);
  const ask = (folder: boolean): void => {
    input.current!.webkitdirectory = folder;
    input.current!.click();
  };
  return (
    <>
      <Button variant={another ? "plain" : "primary"} icon={FolderOpen} onClick={() => ask(true)}>
        Choose a folder
      </Button>
      <Button icon={Files} onClick={() => ask(false)}>
        {another ? "Choose another" : "Choose a log"}
      </Button>
      {another && (
        <Menu trigger={<Button icon={ChevronDown}>Examples</Button>}>
          {EXAMPLES.map((example) => (
            <MenuItem key={example.title} onSelect={() => void openExample(example)}>
              {example.title}
            </MenuItem>
          ))}
        </Menu>
      )}
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          target.value = "";
          if (files.length > 0) void openAny(chosenOf(files));
        }}
      />
    </>
  );
}
