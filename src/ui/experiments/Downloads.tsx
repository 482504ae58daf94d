import { Download } from "lucide-react";
import type { ReactElement } from "react";
import { figuresOf, tablesOf } from "../../analysis/sweep/outputs";
import { download, pngOf } from "../lab/export/download";
import { Button, Menu, MenuHeading, MenuItem } from "../kit";
import { sweeper } from "./actions";

const ROWS: Record<string, string> = {
  "differences.csv": "Difference from the baseline, for each task and arm",
  "outcomes.csv": "What became of each run",
  "steps.csv": "Every metric, for each run and step",
  "runs.csv": "Final values, for each run",
  "summary.csv": "Mean and 95% interval, for each arm and metric",
};

async function table(name: string): Promise<Blob> {
  // A Blob for each part, since the browser may keep those on disk.
  const parts: Blob[] = [];
  for await (const part of tablesOf(sweeper.results())[name]()) parts.push(new Blob([part]));
  return new Blob(parts, { type: "text/csv" });
}

/** The files that the command line writes, from the runs that have ended. Figures are the ones that show `arm`. */
export function Downloads({ arm }: { arm: number }): ReactElement {
  function item(name: string, make: () => Promise<Blob>, description?: string): ReactElement {
    const save = (): void =>
      void make().then(
        (blob) => download(name, blob),
        (error: Error) => sweeper.store.setState({ problem: `${name} could not be made. ${error.message}` }),
      );
    return (
      <MenuItem key={name} description={description} onSelect={save}>
        {name}
      </MenuItem>
    );
  }
  const results = sweeper.results();
  return (
    <Menu align="end" trigger={<Button icon={Download}>Download</Button>}>
      <MenuHeading>Tables</MenuHeading>
      {Object.keys(tablesOf(results)).map((name) => item(name, () => table(name), ROWS[name]))}
      <MenuHeading>Figures</MenuHeading>
      {figuresOf(results.plan).flatMap(({ name, pages, draw }) => {
        const svg = (): string =>
          draw({ ...sweeper.results(), arms: pages.find((page) => page.includes(arm))! });
        return [
          item(`${name}.svg`, async () => new Blob([svg()], { type: "image/svg+xml" })),
          item(`${name}.png`, async () => pngOf(svg())),
        ];
      })}
    </Menu>
  );
}
