/** An OpenEnv server's task, as far as it is known without the server: enough to open and show a run of it. */
import type { EnvironmentDefinition } from "./contract";
import { withoutPhrases } from "./phrases/none";
import type { EnvironmentName } from "./registry";
import { integer, number, text } from "./settingBuilders";
import type { ValuesOf } from "./settings";

export const OPENENV = "openenv" as EnvironmentName;

const SETTINGS = {
  "openenv.turns": integer(10, [1, 100], {
    label: "Most turns",
    help: "An episode that the server has not ended by then counts as failed.",
    live: false,
  }),
  "openenv.success": number(1, [-1e6, 1e6], {
    label: "Reward of a success",
    help: "An episode is solved if its last step pays at least this.",
    live: false,
  }),
  "openenv.reset": text("", 4000, {
    label: "Options of reset",
    help: "A JSON object that is sent with the seed whenever an episode begins.",
  }),
};

export type OpenEnvSettings = ValuesOf<typeof SETTINGS>;

/** All that is needed to bring a session to this point of an episode. */
export interface RemoteState {
  readonly seed: number;
  readonly actions: readonly string[];
  /** A digest of each answer of the server, from the reset on. */
  readonly answers: readonly string[];
  readonly text: string;
}

export function resetOptions({ "openenv.reset": json }: OpenEnvSettings): object {
  try {
    const options = JSON.parse(json.trim() || "{}");
    if (options.constructor === Object) return options;
  } catch {
    // Refused below, like any other text that is no object.
  }
  throw new Error('openenv.reset must be a JSON object, such as {"size": 1}.');
}

function unconnected(): never {
  throw new Error(
    "This run needs an OpenEnv server. Links and runs open no connection: add --openenv URL to collapse-lab train.",
  );
}

export const openEnv: EnvironmentDefinition<typeof SETTINGS> = {
  version: 1,
  title: "OpenEnv",
  noun: "episode",
  summary: "Do what each message asks.",
  settings: SETTINGS,
  warmStartSteps: 0,
  unlisted: true,
  create(values) {
    const turns = values["openenv.turns"];
    resetOptions(values);
    return withoutPhrases<RemoteState>({
      horizon: { turns, actionsPerTurn: 1, actions: turns },
      start: unconnected,
      act: unconnected,
      describe: ({ text }) => text,
    });
  },
};
