import { RadioGroup } from "radix-ui";
import { useCallback, useState, type ReactElement } from "react";
import { mean, mode } from "simple-statistics";
import { range } from "../../../../envs/chance";
import type { TurnView } from "../../../messages/views";
import { formatValue } from "../../kit/format";
import { Phrases, Picture } from "../drawing";
import { lab, useEnvironment } from "../../state";
import { Term } from "../../kit/Term";
import { useAsked } from "./useAsked";
import styles from "./failure.module.css";

const TRIES = 8;
/** The moments compared, as shares of the run so far. */
const MOMENTS = [0, 0.125, 0.25, 0.5, 1];

interface Moment {
  readonly step: number;
  /** The first reply of each try. */
  readonly replies: readonly TurnView[];
}

async function momentsOf(armId: number, problem: unknown, last: number): Promise<Moment[]> {
  const moments: Moment[] = [];
  for (const step of new Set(MOMENTS.map((share) => Math.round(share * last)))) {
    const tries = await Promise.all(range(TRIES).map((attempt) => lab.ask(armId, problem, attempt, step)));
    moments.push({ step, replies: tries.flatMap((episode) => episode?.turns[0] ?? []) });
  }
  return moments.filter(({ replies }) => replies.length === TRIES);
}

const idsOf = ({ tokens }: TurnView): number[] => tokens.map(({ id }) => id);

/** A row for each try and a column for each token, filled where the try says what most others say. */
function Agreement({ replies }: Pick<Moment, "replies">): ReactElement {
  const rows = replies.map(idsOf);
  const longest = Math.max(...rows.map(({ length }) => length));
  const commonest = range(longest).map((t) => mode(rows.flatMap((ids) => ids[t] ?? [])));
  return (
    <svg
      className={styles.momentBars}
      viewBox={`0 0 ${commonest.length} ${TRIES}`}
      preserveAspectRatio="none"
      aria-hidden
    >
      {rows.flatMap((ids, row) =>
        ids.map((token, t) => (
          <rect
            key={`${row} ${t}`}
            x={t + 0.05}
            y={row + 0.1}
            width={0.9}
            height={0.8}
            fill={token === commonest[t] ? "var(--ink)" : "var(--line)"}
          />
        )),
      )}
    </svg>
  );
}

function Confidence({ phi }: { phi: readonly number[] }): ReactElement {
  return (
    <span className={`${styles.confidence} numeric`}>
      <span role="img" aria-label={`Φ by token: ${phi.map(formatValue).join(", ")}`}>
        {phi.map((value, t) => (
          <span
            key={t}
            style={{ background: `linear-gradient(to top, var(--spot) ${100 * value}%, var(--sunken) 0)` }}
          />
        ))}
      </span>
      {formatValue(mean([...phi]))}
    </span>
  );
}

/** The same problem and the same luck at several moments of the run, so that only the policy differs. */
export function Repetition({
  armId,
  step,
  problem,
}: {
  armId: number;
  step: number;
  problem: unknown;
}): ReactElement {
  const env = useEnvironment();
  const [state] = useState(problem);
  const moments = useAsked(useCallback(() => momentsOf(armId, state, step), [armId, state, step]));
  const [chosen, setChosen] = useState<string>();
  if (!moments?.length)
    return (
      <p className="muted" role="status">
        Replaying the run…
      </p>
    );
  const shown = moments.find((moment) => String(moment.step) === chosen) ?? moments[moments.length - 1];
  const texts = shown.replies.map((reply) => idsOf(reply).join());
  return (
    <section className={styles.repetition} aria-label="One group">
      <div className={styles.repetitionHead}>
        <Picture env={env} state={state} />
        <RadioGroup.Root
          className={styles.moments}
          aria-label="Moment"
          value={String(shown.step)}
          onValueChange={setChosen}
        >
          {moments.map(({ step, replies }) => (
            <RadioGroup.Item key={step} value={String(step)} className={`${styles.moment} numeric`}>
              <strong>Step {step}</strong>
              <Agreement replies={replies} />
              {new Set(replies.map((reply) => idsOf(reply).join())).size} distinct
            </RadioGroup.Item>
          ))}
        </RadioGroup.Root>
      </div>
      <p className={`${styles.repetitionNames} small muted`}>
        <span>
          Above, a row is one of {TRIES} tries, filled where it agrees with most. At step {shown.step} they
          say:
        </span>
        <Term id="phi">Φ by token</Term>
      </p>
      <ol>
        {shown.replies.map(({ tokens, actions }, row) => {
          const twin = texts.indexOf(texts[row]);
          return (
            <li key={row}>
              <span className={`${styles.repetitionNumber} numeric`}>
                {twin < row ? `= ${twin + 1}` : <strong>{row + 1}</strong>}
              </span>
              <Phrases {...{ tokens, actions }} />
              <Confidence phi={tokens.map(({ phi }) => phi)} />
            </li>
          );
        })}
      </ol>
    </section>
  );
}
