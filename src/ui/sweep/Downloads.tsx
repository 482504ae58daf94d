import { Download } from "lucide-react";
import type { ReactElement } from "react";
import { FIGURES } from "../../analysis/sweep/figures";
import { TABLES } from "../../analysis/sweep/tables";
import { download, pngOf } from "../export/download";
import { Button, Menu, MenuHeading, MenuItem } from "../kit";
import { sweeper } from "./actions";

const ROWS: Record<keyof typeof TABLES, string> = {
  "steps.csv": "Every metric, for each run and step",
  "runs.csv": "Final values, for each run",
  "summary.csv": "Mean and 95% interval, for each arm and metric",
};

async function table(name: keyof typeof TABLES): Promise<Blob> {
  // A Blob for each part, since the browser may keep those on disk.
  const parts: Blob[] = [];
  for await (const part of TABLES[name](sweeper.results())) parts.push(new Blob([part]));
  return new Blob(parts, { type: "text/csv" });
}

function figure(name: keyof typeof FIGURES, arm: number): string {
  const results = sweeper.results();
  const { pages, draw } = FIGURES[name];
  const arms = pages(results.plan).find((page) => page.includes(arm))!;
  return draw({ ...results, arms, metrics: sweeper.store.getState().metrics });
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
  return (
    <Menu align="end" trigger={<Button icon={Download}>Download</Button>}>
      <MenuHeading>Tables</MenuHeading>
      {(Object.keys(TABLES) as (keyof typeof TABLES)[]).map((name) =>
        item(name, () => table(name), ROWS[name]),
      )}
      <MenuHeading>Figures</MenuHeading>
      {(Object.keys(FIGURES) as (keyof typeof FIGURES)[]).flatMap((name) => [
        item(`${name}.svg`, async () => new Blob([figure(name, arm)], { type: "image/svg+xml" })),
        item(`${name}.png`, async () => pngOf(figure(name, arm))),
      ])}
    </Menu>
  );
}
