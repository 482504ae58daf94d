import { choice, integer } from "../../envs/settingBuilders";

/** How much of its episode a policy reads, if it can read more than the current turn. */
export const CONTEXT = {
  "context.mode": choice(["current", "last-k", "transcript"], {
    label: "Context",
    help: "What the transformer or the language model reads: the current turn, the last k turns, or the whole transcript of observations, replies and rewards.",
    upstream: "context_window_mode",
    live: false,
  }),
  "context.turns": integer(2, [1, 1000], {
    label: "Turns in context",
    help: "The k of last-k, with the current turn counted.",
    upstream: "max_context_window",
    live: false,
  }),
};
