import { useId, useRef, useState, type ReactElement } from "react";
import { stepsOf } from "../../../analysis/rollouts/describe";
import type { RolloutReport } from "../../../analysis/rollouts/report";
import { Button, Select } from "../../kit";
import { PromptMatrix } from "./PromptMatrix";
import { Replies } from "./Replies";
import { Figures, Templates } from "./StepSummary";
import styles from "./rollouts.module.css";

const FIRST_PROMPTS = [0, 1, 2];
const SIDES = ["Early", "Late"];

/** Early and late replies side by side: the evidence for what the estimates from text say. */
export function RolloutEvidence({ report: { steps, excerpts } }: { report: RolloutReport }): ReactElement {
  const titleId = useId();
  const replies = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState([...new Set([0, excerpts.length - 1])]);
  const [prompts, setPrompts] = useState<readonly number[]>(FIRST_PROMPTS);
  const measured = excerpts.map((shown) => steps.find(({ step }) => step === shown.step)!);
  const titles = measured.map(
    (step) => `${step.pooledFrom === undefined ? "Step" : "Steps"} ${stepsOf(step)}`,
  );
  const count = Math.max(...chosen.map((index) => excerpts[index].groups.length));
  const listed = prompts.filter((prompt) => prompt < count);
  const open = (opened: readonly number[]): void => {
    setPrompts(opened);
    replies.current?.scrollIntoView({ block: "nearest" });
  };
  return (
    <section className={`stack ${styles.rollouts}`} aria-labelledby={titleId} data-sides={chosen.length}>
      <h3 id={titleId}>Does the reasoning depend on the prompt?</h3>
      <p className="muted">
        If it does, replies to one prompt resemble each other more than they resemble replies to other
        prompts. The match is how often that holds, and chance is 0.5. It is an estimate from text, not mutual
        information.
        {excerpts.some(({ matrix }) => matrix) &&
          " In the matrix, each row is the replies to one prompt, and each column a prompt that they might have been written for. A strong diagonal means that you can tell the prompt from the words alone."}
      </p>
      <div className={styles.sides}>
        {chosen.map((index, side) => (
          <div key={side} className="stack">
            {chosen.length > 1 && (
              <Select
                label={SIDES[side]}
                showLabel
                value={String(index)}
                options={titles.map((label, value) => ({ value: String(value), label }))}
                onValueChange={(value) => setChosen(chosen.with(side, Number(value)))}
              />
            )}
            <div className={styles.step}>
              {excerpts[index].matrix && (
                <PromptMatrix shares={excerpts[index].matrix} label={titles[index]} onOpen={open} />
              )}
              <Figures step={measured[index]} />
            </div>
            <Templates step={measured[index]} />
          </div>
        ))}
      </div>
      <p className="row">
        <mark data-wording="shared">Wording that other prompts' replies have too</mark>
        <mark data-wording="own">Wording that recurs mainly under its own prompt</mark>
      </p>
      <div className="stack" ref={replies}>
        {listed.map((prompt) => (
          <div key={prompt} className={styles.sides}>
            {chosen.map((index, side) => {
              const group = excerpts[index].groups[prompt];
              const title = `${titles[index]}, prompt ${prompt + 1}`;
              return group ? <Replies key={side} group={group} title={title} /> : <div key={side} />;
            })}
          </div>
        ))}
      </div>
      {listed.length < count && (
        <div>
          <Button size="small" onClick={() => setPrompts([...Array(count).keys()])}>
            Show {count} prompts
          </Button>
        </div>
      )}
    </section>
  );
}
