import { Download } from "lucide-react";
import type { ReactElement } from "react";
import { readingOf } from "../../../claims/readings";
import { claimCsv } from "../../analysis/claims/figure";
import type { Results } from "../../analysis/claims/runs";
import { originOf, type Variant } from "../../analysis/papers/changes";
import { figureFiles } from "../../analysis/papers/figure";
import { download, pngOf } from "../lab/export/download";
import { Button, Menu, MenuItem } from "../kit";
import { useGallery } from "./store";

export function Downloads({ variant, results }: { variant: Variant; results: Results }): ReactElement {
  const { claim, words } = variant;
  const layout = useGallery((state) => state.layout);
  function svg(): string {
    const { figure, overlay } = figureFiles(claim, results, readingOf(claim), originOf(variant, results));
    return (layout === "over" && overlay) || figure;
  }
  const files: [extension: string, what: string, make: () => Blob | Promise<Blob>][] = [
    ["svg", "The figure", () => new Blob([svg()], { type: "image/svg+xml" })],
    ["png", "The figure", () => pngOf(svg())],
    [
      "csv",
      "Our points, for each arm and seed",
      () => new Blob([claimCsv(claim, results)], { type: "text/csv" }),
    ],
  ];
  const whose = results.command ? "recorded" : words.length > 0 ? "variant" : "live";
  return (
    <Menu align="end" trigger={<Button icon={Download}>Download</Button>}>
      {files.map(([extension, what, make]) => (
        <MenuItem
          key={extension}
          description={what}
          onSelect={async () => download(`${claim.id}-${whose}.${extension}`, await make())}
        >
          {extension.toUpperCase()}
        </MenuItem>
      ))}
    </Menu>
  );
}
