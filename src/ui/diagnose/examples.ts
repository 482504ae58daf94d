// Real runs to try the dialog on. examples/logs/README.md says where each is from.
import rolloutsAddress from "../../../examples/logs/lab-rollouts.jsonl.gz?url";
import unfilteredAddress from "../../../examples/logs/lm-no-filter.jsonl.gz?url";
import filteredAddress from "../../../examples/logs/lm-top-p.jsonl.gz?url";
import type { Chosen } from "../../analysis/logs/messages";

export interface Example {
  readonly title: string;
  /** Where its numbers are from. It stays in sight with the report. */
  readonly credit: string;
  load(): Promise<Chosen[]>;
}

const named =
  (path: string) =>
  ({ default: text }: { default: string }): Chosen[] => [{ path, file: new Blob([text]) }];

async function fetched(path: string, address: string): Promise<Chosen> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  return { path, file: await response.blob() };
}

export const EXAMPLES: readonly Example[] = [
  {
    title: "A language model's replies",
    credit:
      "Recorded from SmolLM2-135M on sums in this lab, without the filter and with it. Only the text and rewards are read.",
    load: () =>
      Promise.all([
        fetched("lm-no-filter.jsonl.gz", unfilteredAddress),
        fetched("lm-top-p.jsonl.gz", filteredAddress),
      ]),
  },
  {
    title: "RAGEN-2, no filter",
    credit: "Read from Figure 5 of RAGEN-2 (arXiv:2604.06268): its run without a filter.",
    load: () => import("../../../examples/logs/ragen2-no-filter.csv?raw").then(named("ragen2-no-filter.csv")),
  },
  {
    title: "RAGEN-2, top-p filter",
    credit: "Read from Figure 5 of RAGEN-2 (arXiv:2604.06268): its run with a top-p filter of 0.9.",
    load: () => import("../../../examples/logs/ragen2-top-p.csv?raw").then(named("ragen2-top-p.csv")),
  },
  {
    title: "RAGEN, an echo trap",
    credit:
      "Read from Figure 6 of RAGEN (arXiv:2504.20073): PPO on the bandit, in the paper's smoothed curves.",
    load: () => import("../../../examples/logs/ragen-bandit-ppo.csv?raw").then(named("ragen-bandit-ppo.csv")),
  },
  {
    title: "Rollouts of a lab run",
    credit:
      "Recorded from this lab's template collapse, seed 1, with 16 groups of 8. Only its text and rewards are read.",
    load: async () => [await fetched("lab-rollouts.jsonl.gz", rolloutsAddress)],
  },
];
