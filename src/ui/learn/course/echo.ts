import { PRESETS } from "../../../config/presets";
import { seen, unseen, type Sighting, type Lesson } from "../lessons/lesson";
import { ENTROPY, GROUNDED, IDENTICAL, shows, SUCCESS, type Reading } from "../lessons/reading";
import { choice, measuredEvery, moment, write } from "./pages";

const SPAN = 50;

function echo(run: Reading): Sighting {
  const late = run.span(SPAN);
  const facts = `[Entropy](entropy) ${run.went("control", ENTROPY)}. Over ${late.words}, all ${run.config("control").groupSize} tries were the same in ${late.quote("control", IDENTICAL)} of [groups](group), word for word.`;
  return shows(run, "echo-trap")
    ? seen("The echo trap.", facts, "Whatever was said before a lucky payout got said more.")
    : unseen("No echo trap in this run.", facts, "How soon it comes depends much on the [seed](seed).");
}

function cost(run: Reading): Sighting {
  const facts = `[True claims](grounded) ${run.went("control", GROUNDED)} of its phrases, and success ${run.went("control", SUCCESS)}.`;
  const paper =
    run.kept("control", SUCCESS) >= 1
      ? "In RAGEN's LLMs reward falls next; here it has not."
      : "RAGEN's LLMs lose reward too.";
  if (!shows(run, "echo-trap")) return unseen("There is no echo to weigh.", facts);
  return run.kept("control", GROUNDED) <= 0.6
    ? seen("It repeats what is not even true.", facts, "No reward ever asked for the truth.", paper)
    : unseen("Its claims stayed mostly as true as they were.", facts);
}

function anchor(run: Reading): Sighting {
  const late = run.span(SPAN);
  const facts = `With a k3 [KL penalty](kl), entropy is ${run.against("anchor", ENTROPY)}, and true claims are ${run.against("anchor", GROUNDED)}. Over ${late.words}, copies made up ${late.against("anchor", IDENTICAL)} of groups.`;
  if (!shows(run, "echo-trap")) return unseen("There was no trap to keep it out of.", facts);
  return run.kept("anchor", ENTROPY) > 0.7 && late.at("anchor", IDENTICAL) < 0.1
    ? seen(
        `The anchor keeps it varied${run.kept("anchor", GROUNDED) <= 0.6 ? ", though not true" : ""}.`,
        facts,
      )
    : unseen("The anchor did not keep it varied in this run.", facts);
}

export const ECHO: Lesson = {
  id: "echo-trap",
  title: "The echo trap",
  summary: "The opposite failure: every try becomes a copy of the last.",
  figure: [ENTROPY, IDENTICAL, GROUNDED],
  pages: [
    choice("predict", "Predict.", {
      scene: { preset: "echo-trap", steps: 400, overrides: measuredEvery(10, 20) },
      text: "The bandit is soon solved, and we train on regardless, with almost no [entropy bonus](entropyBonus). What becomes of the reasoning?",
      options: { same: "It stays as it is", generic: "Varied but empty", repeated: "One repeated line" },
      answer: "repeated",
      spots: ["says"],
    }),
    moment("echo", echo, {
      speed: 35,
      text: "The wording does not change the payout. But payouts are random, so some wordings look better than others by luck.",
      spots: ["chart:probe/entropy", `chart:${IDENTICAL}`],
      opens: { dialog: "failure", label: "See one group" },
    }),
    moment("cost", cost, { spots: ["says"] }),
    moment("anchor", anchor, {
      action: "Add a KL anchor",
      forks: [{ role: "anchor", overrides: PRESETS["echo-trap"].remedy.settings }],
      text: "The same run again from step 0, with a pull back towards the [base policy](basePolicy).",
      spots: ["chart:probe/entropy", `chart:${IDENTICAL}`],
    }),
    write(
      "the echo trap",
      "How would you tell the [echo trap](echoTrap) from [template collapse](templateCollapse) on a dashboard? Why might a cure for one cause the other?",
    ),
  ],
};
