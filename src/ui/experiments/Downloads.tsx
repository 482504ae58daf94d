import { Download } from "lucide-react";
import type { ReactElement } from "react";
import type { OutputFile } from "../../sweeps/results/outputs";
import { Button, Menu, MenuItem } from "../kit";
import { download, pngOf } from "../lab/export/download";
import { lab } from "../state";

async function blobOf({ make }: OutputFile, name: string): Promise<Blob> {
  const contents = make();
  if (name.endsWith(".png")) return pngOf(contents as string);
  // A Blob for each part, since the browser may keep those on disk.
  const parts: Blob[] = [];
  for await (const part of typeof contents === "string" ? [contents] : contents) parts.push(new Blob([part]));
  return new Blob(parts, { type: name.endsWith(".svg") ? "image/svg+xml" : "text/csv" });
}

function save(file: OutputFile, name: string): void {
  blobOf(file, name).then(
    (blob) => download(name, blob),
    (error: Error) => lab.say(`${name} could not be made. ${error.message}`, "error"),
  );
}

/** The files that the command line writes, and each figure as a picture too. */
export function Downloads({ files }: { files: readonly OutputFile[] }): ReactElement {
  return (
    <Menu align="end" trigger={<Button icon={Download}>Download</Button>}>
      {files.flatMap((file) => {
        const name = file.name.split("/").at(-1)!;
        return [...new Set([name, name.replace(/\.svg$/, ".png")])].map((each) => (
          <MenuItem key={each} description={file.about} onSelect={() => save(file, each)}>
            {each}
          </MenuItem>
        ));
      })}
    </Menu>
  );
}
