/** A bandit of the user's own arms, as the setting `bandit.arms` holds them. Each problem offers two. */
import * as z from "zod/mini";
import { below, pick, range } from "../chance";
import type { Environment, Grammar, Outcome, Random, Reply } from "../contract";
import { answerPlace, claimPlace, GENERIC, meaningAt, speak, TEMPLATE_SHARE } from "../phrases/grammar";
import { describeSplit, splitProblems } from "../own/problems";
import { PLANNING, UNDERSTANDING } from "../phrases/template";
import { drawMachines } from "./draw";
import { GRAMMAR } from "./reasoning";

/** It pays `pays` with this chance, and otherwise nothing. */
export type Arm = readonly [name: string, pays: number, chance: number];

export const MAX_ARMS = 40;
export const MAX_NAME = 24;
const MAX_PAY = 1e6;

const [PLAN, ANSWER] = [2, 3];

interface Offer {
  /** The two arms on offer, in the order shown. */
  readonly arms: readonly number[];
  readonly pulled?: { readonly side: number; readonly paid: number };
}

/** Rounded, so that 3 × 0.1 ties with 0.3. */
export function meanPay([, pays, chance]: Arm): number {
  return Number((pays * chance).toPrecision(12));
}

/** What is wrong with an arm that follows `earlier`, if anything. */
export function armFault([name, pays, chance]: Arm, earlier: readonly Arm[]): string | undefined {
  if (earlier.length >= MAX_ARMS) return `there can be at most ${MAX_ARMS} arms`;
  if (name.trim() === "") return "the arm has no name";
  if ([...name].length > MAX_NAME) return `a name has at most ${MAX_NAME} characters`;
  if (/\p{Cc}/u.test(name)) return "a name cannot hold a control character, such as a terminal's colour code";
  if (/[<>|]|^\s|\s$/u.test(name)) return "a name cannot hold <, > or |, which replies use";
  if (earlier.some(([other]) => other.toLowerCase() === name.toLowerCase()))
    return `“${name}” is there twice`;
  if (!(Math.abs(pays) <= MAX_PAY)) return `a payoff is at most ${MAX_PAY.toLocaleString("en")} in size`;
  return chance >= 0 && chance <= 1
    ? undefined
    : `a chance is from 0 to 1, or from 0% to 100%, but this is ${chance}`;
}

/** The pairs worth offering: those in which one arm is better. */
export function pairsOf(arms: readonly Arm[]): number[][] {
  return arms.flatMap((arm, second) =>
    range(second).flatMap((first) => (meanPay(arms[first]) === meanPay(arm) ? [] : [[first, second]])),
  );
}

const STORED = z.array(z.tuple([z.string(), z.number(), z.number()]));

export function restoreArms(stored: string): Arm[] {
  let arms: Arm[];
  try {
    arms = STORED.parse(JSON.parse(stored));
  } catch {
    throw new Error(
      'bandit.arms must be like [["Safe",0.1,1],["Risky",1,0.25]]; --payoffs FILE and the page make it.',
    );
  }
  for (const [index, arm] of arms.entries()) {
    const fault = armFault(arm, arms.slice(0, index));
    if (fault) throw new Error(`In arm ${index + 1} of bandit.arms, ${fault}.`);
  }
  if (pairsOf(arms).length === 0) throw new Error("bandit.arms needs two arms whose average payoffs differ.");
  return arms;
}

function grammarOf(names: readonly string[]): Grammar {
  return [
    GRAMMAR[0],
    claimPlace(
      "name",
      UNDERSTANDING.slice(0, 3),
      names.map((name) => [`One arm is called ${name}.`]),
    ),
    claimPlace(
      "plan",
      PLANNING.slice(0, 3),
      names.map((name) => [`I will pull ${name}.`, `${name} is my choice.`]),
    ),
    answerPlace("arm", ["first arm", "second arm"]),
  ];
}

export function ownBandit(stored: string): Environment<Offer> {
  const all = restoreArms(stored);
  const names = all.map(([name]) => name);
  const grammar = grammarOf(names);
  const pairs = pairsOf(all);
  const splits = splitProblems(pairs);
  const offered = ({ arms }: Offer): string[] => arms.map((arm) => names[arm]);
  const isBetter = ({ arms }: Offer, side: number): boolean =>
    meanPay(all[arms[side]]) > meanPay(all[arms[1 - side]]);

  /** Success is choosing the arm with the higher average, whatever it paid. */
  function act(offer: Offer, action: string, random: Random): Outcome<Offer> {
    const side = offered(offer).indexOf(action);
    if (side < 0) return { state: offer, reward: 0, status: "failed" };
    const [, pays, chance] = all[offer.arms[side]];
    const paid = random() < chance ? pays : 0;
    const state = { arms: offer.arms, pulled: { side, paid } };
    return { state, reward: paid, status: isBetter(offer, side) ? "solved" : "failed" };
  }

  /** The names say nothing of the payoffs, so it picks at random, and does as it says. */
  function teach({ arms }: Offer, random: Random): Reply {
    const side = below(2, random);
    const claims = random() < TEMPLATE_SHARE ? [GENERIC, GENERIC] : [pick(arms, random), arms[side]];
    return speak(grammar, [0, ...claims, side], random);
  }

  const eitherOrder = (pair: readonly number[], random: Random): Offer => ({
    arms: random() < 0.5 ? pair : pair.toReversed(),
  });

  return {
    summary: `Pull the better of two arms, out of ${all.length} of your own. ${describeSplit(pairs.length, "pair")}`,
    horizon: { turns: 1, actionsPerTurn: 1, actions: 1 },
    fields: ["first name", "second name"].map((name) => ({ name, size: names.length })),
    grammar,
    actionNames: names,
    start: (split, random) => eitherOrder(pick(splits[split], random), random),
    // Like pre-training, the warm start meets every pair. It never sees a payout.
    teachingState: (random) => eitherOrder(pick(pairs, random), random),
    observe: ({ arms }) => arms,
    actions: (offer, reply) => [offered(offer)[reply[ANSWER]]],
    act,
    check({ arms }, reply, place) {
      const named = meaningAt(grammar, reply, place);
      return place === PLAN ? named === arms[reply[ANSWER]] : arms.includes(named);
    },
    teach,
    describe(offer) {
      const { pulled } = offer;
      const result = pulled ? `\n${offered(offer)[pulled.side]} paid ${pulled.paid}.` : "";
      return `Pull one arm: ${offered(offer).join(" or ")}.${result}`;
    },
    draw: (offer) =>
      drawMachines(
        offered(offer).map((name, side) => ({
          name,
          fill: offer.arms[side] % 2 ? "wood" : "agent",
          caption: "",
        })),
        offer.pulled && {
          ...offer.pulled,
          caption: isBetter(offer, offer.pulled.side) ? "the better arm" : "the worse arm",
        },
      ),
    choices: offered,
  };
}
