import type { ReactElement } from "react";
import { Button } from "../kit";
import { EXAMPLES } from "./examples";
import { openExample } from "./opened";

const READABLE = [
  [
    "Trainers",
    "verl and its forks, RAGEN, TRL, ms-swift, Tinker, OpenRLHF, slime, SkyRL, prime-rl, AReaL and NeMo-RL",
  ],
  ["Trackers", "TensorBoard's event files and CSV, Weights & Biases exports, MLflow's files, and notebooks"],
  ["Rollouts", "Saved prompts and replies as JSON lines, Parquet or CSV. They show template collapse."],
  ["Your own", "Any CSV or JSON lines with a step. You can say which column is which."],
];

/** What the dialog shows until a log is open. */
export function Welcome(): ReactElement {
  return (
    <>
      <section className="stack" aria-label="Examples">
        <h3 className="eyebrow">Or try an example</h3>
        <div className="row">
          {EXAMPLES.map((example) => (
            <Button key={example.title} onClick={() => void openExample(example)}>
              {example.title}
            </Button>
          ))}
        </div>
      </section>
      <table className="table">
        <caption className="eyebrow">What can be read, gzipped or not, up to 1 GB a file</caption>
        <tbody>
          {READABLE.map(([kind, sources]) => (
            <tr key={kind}>
              <th scope="row">{kind}</th>
              <td>{sources}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
