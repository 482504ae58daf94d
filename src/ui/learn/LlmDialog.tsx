import { ArrowRight } from "lucide-react";
import type { ReactElement } from "react";
import type { NumberSetting } from "../../../envs/settings";
import type { Path } from "../../config";
import { DEFAULT_PRESET, presetConfig, PRESETS } from "../../config/presets";
import { SHARED_SETTINGS } from "../../config/settings";
import { Button, Dialog, Table, type DialogProps } from "../kit";
import { Terms } from "../kit/Term";
import { useLocked } from "../state";
import { LANGUAGE } from "./course/language";
import { director } from "./lessons/guide";
import styles from "./learn.module.css";

const DIFFERENCES: readonly (readonly [what: string, here: string, llm: string])[] = [
  ["Size", "About 100,000 weights", "Half a billion and more"],
  [
    "A token",
    "A whole phrase, from a grammar, so it cannot write gibberish",
    "A piece of a word, with no grammar imposed",
  ],
  [
    "Input",
    "A few fields, such as the cell that the box is on. The transformer can read earlier turns too",
    "The whole conversation, as text",
  ],
  ["Before RL", "Imitates a sloppy scripted teacher for seconds", "Pre-training on much of the web"],
  [
    "Templates",
    "Generic phrases that we wrote, and that outnumber the wordings of any one fact",
    "Whatever it finds in language",
  ],
  ["Its claims", "Each is checked against the problem", "Nobody checks them all"],
];

const STAGED: readonly (readonly [path: Path, why: string])[] = [
  ["entropyCoef", "Makes the drift take seconds"],
  ["outOfReach", "Stands in for prompts that an LLM never solves"],
  ["stepCost", "Without it, failed tries tie exactly"],
  ["groupSize", "Small groups tie more often"],
  ["adam.beta1", "Less momentum leaves more to rescue"],
  ["adam.beta2", "A short memory answers the switch sooner"],
];

export function LlmDialog(props: DialogProps): ReactElement {
  const config = presetConfig(DEFAULT_PRESET);
  const staged = STAGED.flatMap(([path, why]) => {
    const { label, paper } = SHARED_SETTINGS[path] as NumberSetting;
    return config[path] === paper ? [] : [[label, config[path], paper, why]];
  });
  const footer = !useLocked("task") && (
    <Button variant="primary" onClick={() => (props.onOpenChange(false), director.start(LANGUAGE))}>
      Start the lesson on a real one <ArrowRight aria-hidden />
    </Button>
  );
  return (
    <Dialog
      {...props}
      title="How this differs from an LLM"
      description="The algorithms are the papers'. The small policies are stand-ins, and the first failure is staged."
      size="large"
      footer={footer}
    >
      <div className={styles.essay}>
        <section className="stack">
          <h3>What is the same</h3>
          <p>
            <Terms text="The [policy](policy) samples its reasoning one [token](token) at a time, and its answer depends on what it wrote. Rewards, [advantages](advantage), the clipped loss, the [filter](filter) and [mutual information](mi) follow the papers' formulas. Every live curve is trained in this tab, now." />
          </p>
          <h3>What is not</h3>
          <Table
            wordy
            label="What is not the same"
            header={["", "Here", "In the papers"]}
            rows={DIFFERENCES}
          />
        </section>
        <section className="stack">
          <h3>What is staged</h3>
          <p>
            “{PRESETS[DEFAULT_PRESET].title}” turns the causes up, so that the failure takes seconds. With the
            experiment “{PRESETS["paper-coefficients"].title}”, this policy does not collapse. RAGEN-2 itself
            blames low reward variance, not a strong regulariser.
          </p>
          <Table wordy label="What is staged" header={["Setting", "Here", "Paper", "Why"]} rows={staged} />
          <h3>Try a real one</h3>
          <p>
            The experiment “{PRESETS["lm-collapse"].title}” trains a pretrained model of 135 million weights
            on sums, with the same step and the paper’s entropy bonus. It opens on a recorded run, and can
            then be run in this tab.
          </p>
          <h3>What you may conclude</h3>
          <p>
            <Terms text="That a mechanism is enough to cause a failure, and which measures see it. Not how soon or how badly a language model will fail: compare directions with the papers, never sizes. And one [seed](seed) is one anecdote, so run several under Compare before you believe a small gap." />
          </p>
        </section>
      </div>
    </Dialog>
  );
}
