/** The pages that lessons are made of. */
import type { NumberSetting } from "../../../../envs/settings";
import type { Config } from "../../../config";
import { SHARED_SETTINGS } from "../../../config/settings";
import type { ChoicePage, MomentPage, PlainPage } from "../lessons/lesson";

type Moment = Omit<MomentPage, "kind" | "id" | "explain" | "lead" | "text"> & { readonly text?: string };

export const PAPER_BONUS = (SHARED_SETTINGS.entropyCoef as NumberSetting).paper!;
export const FILTER = { "filter.enabled": true };

export function measuredEvery(probe: number, validate: number): Partial<Config> {
  return { "metrics.probeEvery": probe, "metrics.validateEvery": validate };
}

export function choice(id: string, lead: string, rest: Omit<ChoicePage, "kind" | "id" | "lead">): ChoicePage {
  return { kind: "choice", id, lead, ...rest };
}

/** The panels show the last arm that it forks, unless it selects another. */
export function moment(id: string, explain: MomentPage["explain"], rest: Moment = {}): MomentPage {
  const select = typeof rest.forks === "object" ? rest.forks.at(-1)?.role : undefined;
  const usual = { lead: "Watch.", text: "The run is on its way.", speed: "max", select } as const;
  return { kind: "moment", id, explain, ...usual, ...rest };
}

/** A moment for which the run is trained again from step 0, with the filter. */
export function withFilter(id: string, explain: MomentPage["explain"], rest: Moment): MomentPage {
  return moment(id, explain, {
    action: "Compare with the filter",
    forks: [{ role: "filter", overrides: FILTER }],
    text: "The same run again from step 0, with the [filter](filter) on.",
    ...rest,
  });
}

/** A lesson's own question. It gives way to another if the run did not show `subject`, which the lesson is about. */
export function write(subject: string, text: string, rest?: Pick<PlainPage, "spots">): PlainPage {
  const otherwise = {
    text: `Your run did not show ${subject}. Which of its numbers tell you so? How would you find out whether the [seed](seed) or a setting is the reason?`,
  };
  return { kind: "write", id: "explain", lead: "Explain.", text, otherwise, ...rest };
}
