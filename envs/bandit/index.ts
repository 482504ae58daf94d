import { below, between } from "../chance";
import type { Environment, EnvironmentDefinition, Outcome, Random } from "../contract";
import type { SettingTable, TextSetting, ValuesOf } from "../settings";
import { type Arms, armsLedBy, CUES, NAMES, readArms, TRAINING_NAMES } from "./arms";
import { draw } from "./draw";
import { ownBandit } from "./own";
import { actions, check, GRAMMAR, teach } from "./reasoning";

const JACKPOT_CHANCE = 0.25;

const settings = {
  "bandit.reversed": {
    type: "boolean",
    default: false,
    label: "Reversed names",
    help: "Gives the risky, better payout to the steady-sounding name, so that what the names suggest misleads.",
    live: true,
    upstream: "BanditRev",
  },
  "bandit.safePay": {
    type: "number",
    default: 0.1,
    min: 0,
    max: 1,
    paper: 0.15,
    label: "Safe arm's pay",
    help: "What the safe arm always pays. The risky arm pays 0.25 on average, and choosing it counts as success.",
    live: true,
    upstream: "lo_arm_score",
  },
  "bandit.arms": {
    type: "text",
    default: "",
    maxLength: 5000,
    label: "Your own arms",
    help: "Arms to play in place of the built-in ones, as the page and --payoffs store them: a JSON list with each arm's name, payoff and chance. The two settings above then do nothing.",
    live: false,
    changesBase: true,
  } as TextSetting,
} as const satisfies SettingTable;

function offered({ names }: Arms): string[] {
  return names.map((name) => NAMES[name]);
}

function describe(arms: Arms): string {
  const [first, second] = offered(arms);
  const result = arms.pulled ? `\n${offered(arms)[arms.pulled.side]} paid ${arms.pulled.paid}.` : "";
  return `Pull one arm: ${first} or ${second}.${result}`;
}

function builtIn(values: ValuesOf<typeof settings>): Environment<Arms> {
  /** Success is choosing the risky arm, whatever it paid. */
  function act(arms: Arms, action: string, random: Random): Outcome<Arms> {
    const side = arms.names.indexOf(NAMES.indexOf(action));
    if (side < 0) return { state: arms, reward: 0, status: "failed" };
    const risky = (arms.names[side] % 2 === 1) !== values["bandit.reversed"];
    const paid = risky ? Number(random() < JACKPOT_CHANCE) : values["bandit.safePay"];
    const state = { names: arms.names, pulled: { side, risky, paid } };
    return { state, reward: paid, status: risky ? "solved" : "failed" };
  }

  return {
    horizon: { turns: 1, actionsPerTurn: 1, actions: 1 },
    // A cue stands in for what a language model knows about the word, and lets it judge a new name.
    fields: [
      { name: "first name", size: NAMES.length },
      { name: "second name", size: NAMES.length },
      { name: "first cue", size: CUES.length },
      { name: "second cue", size: CUES.length },
    ],
    grammar: GRAMMAR,
    actionNames: NAMES,
    start: (split, random) =>
      armsLedBy(
        split === "train" ? below(TRAINING_NAMES, random) : between(TRAINING_NAMES, NAMES.length - 1, random),
      ),
    observe: ({ names }) => [names[0], names[1], names[0] % 2, names[1] % 2],
    actions,
    act,
    check,
    teach,
    // Like pre-training, the warm start meets every name. It never sees a payout.
    teachingState: (random) => armsLedBy(below(NAMES.length, random)),
    describe,
    draw,
    choices: offered,
    editor: {
      hint: 'A steady job and an adventurous one, in either order, such as "Librarian, Pirate".',
      write: (arms) => offered(arms).join(", "),
      read: readArms,
    },
  };
}

export const bandit = {
  version: 1,
  title: "Bandit",
  noun: "pair",
  summary:
    "Pull one of two arms, knowing only their names. The safe arm always pays a little; the risky arm pays 1 a quarter of the time.",
  settings,
  warmStartSteps: 300,
  create: (values): Environment =>
    values["bandit.arms"] ? ownBandit(values["bandit.arms"]) : builtIn(values),
} satisfies EnvironmentDefinition<typeof settings>;
