import { PRESETS } from "../../../schema/presets";
import { seen, unseen, type Finding, type Lesson } from "../lessons/lesson";
import {
  ENTROPY,
  GROUNDED,
  IDENTICAL,
  num,
  pct,
  shows,
  SUCCESS,
  went,
  type Reading,
} from "../lessons/reading";

const END = 400;
const SPAN = 50;

const copies = (run: Reading, role: string): number => run.span(SPAN).mean(role, IDENTICAL);

function echo(run: Reading): Finding {
  const facts = `[Entropy](entropy) ${went(run.change("control", ENTROPY))}. Over ${run.span(SPAN).words}, all ${run.config("control").groupSize} tries were the same in ${pct(copies(run, "control"))} of [groups](group), word for word.`;
  return shows(run, "echo-trap")
    ? seen("The echo trap.", `${facts} Whatever was said before a lucky payout got said more.`)
    : unseen("No echo trap in this run.", `${facts} How soon it comes depends much on the [seed](seed).`);
}

function cost(run: Reading): Finding {
  const [grounded, success] = [run.change("control", GROUNDED), run.change("control", SUCCESS)];
  const paper =
    success.to >= success.from
      ? "In RAGEN's LLMs reward falls next; here it has not."
      : "RAGEN's LLMs lose reward too.";
  const facts = `[True claims](grounded) ${went(grounded, pct)} of its phrases, and success ${went(success, pct)}.`;
  return grounded.kept <= 0.6
    ? seen("It repeats what is not even true.", `${facts} No reward ever asked for the truth. ${paper}`)
    : unseen("Its claims stayed mostly as true as they were.", facts);
}

function anchor(run: Reading): Finding {
  const facts = `With a k3 [KL penalty](kl), entropy is ${num(run.at("anchor", ENTROPY))} against ${num(run.at("control", ENTROPY))}, and true claims are ${pct(run.at("anchor", GROUNDED))} against ${pct(run.at("control", GROUNDED))}. Over ${run.span(SPAN).words}, ${pct(copies(run, "anchor"))} of groups were copies, against ${pct(copies(run, "control"))}.`;
  return shows(run, "echo-trap") && run.change("anchor", ENTROPY).kept > 0.7 && copies(run, "anchor") < 0.1
    ? seen(
        `The anchor keeps it varied${run.change("anchor", GROUNDED).kept <= 0.6 ? ", though not true" : ""}.`,
        facts,
      )
    : unseen("The anchor made no clear difference in this run.", facts);
}

export const ECHO: Lesson = {
  id: "echo-trap",
  title: "The echo trap",
  summary: "The opposite failure: every try becomes a copy of the last.",
  figure: [ENTROPY, IDENTICAL, GROUNDED],
  pages: [
    {
      kind: "choice",
      id: "predict",
      scene: { preset: "echo-trap", overrides: { "metrics.probeEvery": 10, "metrics.validateEvery": 20 } },
      lead: "Predict.",
      question:
        "The bandit is soon solved, and we train on regardless, with almost no [entropy bonus](entropyBonus). What becomes of the reasoning?",
      options: { same: "It stays as it is", generic: "Varied but empty", repeated: "One repeated line" },
      answer: "repeated",
      spots: ["says"],
    },
    {
      kind: "moment",
      id: "echo",
      step: END,
      speed: 35,
      watch:
        "The wording does not change the payout. But payouts are random, so some wordings look better than others by luck.",
      spots: ["chart:probe/entropy", `chart:${IDENTICAL}`],
      opens: { dialog: "failure", label: "See one group" },
      explain: echo,
    },
    { kind: "moment", id: "cost", step: END, spots: ["says"], explain: cost },
    {
      kind: "moment",
      id: "anchor",
      action: "Add a KL anchor",
      forks: [{ role: "anchor", at: 0, overrides: PRESETS["echo-trap"].remedy.settings }],
      step: END,
      speed: "max",
      watch: "The same run again from step 0, with a pull back towards the [base policy](basePolicy).",
      spots: ["chart:probe/entropy", `chart:${IDENTICAL}`],
      explain: anchor,
    },
    {
      kind: "write",
      id: "explain",
      question:
        "How would you tell the [echo trap](echoTrap) from [template collapse](templateCollapse) on a dashboard? Why might a cure for one cause the other?",
    },
  ],
};
