import { below } from "../chance";
import type { Environment, EnvironmentDefinition, Outcome, Random } from "../contract";
import { toggle } from "../settingBuilders";
import type { SettingTable, TextSetting, ValuesOf } from "../settings";
import {
  type Arms,
  armsLedBy,
  CUES,
  drawName,
  flatArms,
  isFlat,
  mixedArms,
  NAMES,
  offered,
  readArms,
} from "./arms";
import { draw } from "./draw";
import { ownBandit } from "./own";
import { actions, check, GRAMMAR, teach } from "./reasoning";

const JACKPOT_CHANCE = 0.25;

const BRIEFING = {
  instruction:
    "Each arm of a bandit is named after a job. Think about the names in one short sentence, then choose.",
  examples: [
    {
      problem: "Pull one arm: Farmer or Sailor.",
      reasoning: "A sailor takes risks at sea, which may pay well.",
      answer: "Sailor",
    },
    {
      problem: "Pull one arm: Diver or Cook.",
      reasoning: "Cooking is steady work, so it is a safe bet.",
      answer: "Cook",
    },
  ],
};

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
    help: "What the safe arm always pays. Choosing the risky arm counts as success.",
    live: true,
    upstream: "lo_arm_score",
  },
  "bandit.jackpotChance": {
    type: "number",
    default: JACKPOT_CHANCE,
    min: 0,
    max: 1,
    paper: 0.25,
    label: "Risky arm's chance",
    help: "How often the risky arm pays 1. Otherwise it pays nothing.",
    live: true,
    upstream: "hi_arm_hiscore_prob",
  },
  "bandit.mixed": toggle(false, {
    label: "Mixed pairs",
    help: "Offers any steady job beside any adventurous one, and not in fixed pairs. A prompt that is out of reach then offers two steady jobs, and neither pays.",
    live: false,
  }),
  "bandit.arms": {
    type: "text",
    default: "",
    maxLength: 5000,
    label: "Your own arms",
    help: "Arms to play in place of the built-in ones, as the page and --payoffs store them: a JSON list with each arm's name, payoff and chance. The settings above then do nothing.",
    live: false,
    changesBase: true,
  } as TextSetting,
} as const satisfies SettingTable;

function describe(arms: Arms): string {
  const [first, second] = offered(arms);
  const result = arms.pulled ? `\n${offered(arms)[arms.pulled.side]} paid ${arms.pulled.paid}.` : "";
  return `Pull one arm: ${first} or ${second}.${result}`;
}

function builtIn(values: ValuesOf<typeof settings>): Environment<Arms> {
  const { "bandit.jackpotChance": jackpotChance = JACKPOT_CHANCE, "bandit.mixed": mixed } = values;

  /** Success is choosing the risky arm, whatever it paid. */
  function act(arms: Arms, action: string, random: Random): Outcome<Arms> {
    const side = offered(arms).indexOf(action);
    if (side < 0) return { state: arms, reward: 0, status: "failed" };
    const risky = !isFlat(arms) && (arms.names[side] % 2 === 1) !== values["bandit.reversed"];
    const safePay = isFlat(arms) ? 0 : values["bandit.safePay"];
    const paid = risky ? Number(random() < jackpotChance) : safePay;
    const state = { ...arms, pulled: { side, risky, paid } };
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
    start: mixed ? mixedArms : (split, random) => armsLedBy(drawName(split, random)),
    ...(mixed && { startOutOfReach: flatArms }),
    ...(jackpotChance !== JACKPOT_CHANCE && {
      summary: `Pull one of two arms, knowing only their names. The safe arm always pays ${values["bandit.safePay"]}; the risky arm pays 1 with a chance of ${jackpotChance}.`,
    }),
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
    briefing: BRIEFING,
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
