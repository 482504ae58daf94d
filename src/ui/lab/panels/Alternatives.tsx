import { useCallback, useState, type ReactElement } from "react";
import type { Verdict } from "../../../../envs/play/reply";
import type { Arm } from "../../../formats/experiment";
import type { TurnView } from "../../../messages/views";
import { formatStep, formatValue } from "../../kit/format";
import { Phrase, VerdictMark } from "../drawing";
import { Bar, Button, Tabs } from "../../kit";
import { lab } from "../../state";
import { armColour } from "../../kit/theme/arms";
import { useAsked } from "../inspect/useAsked";
import styles from "./says.module.css";

const SHORT_LIST = 6;

const percent = (chance: number): string => `${(100 * chance).toFixed(1)}%`;

interface AlternativesProps {
  arm: Arm;
  step: number;
  turn: TurnView;
  /** Among the turn's tokens. */
  index: number;
}

/** What else the policy might have written for one token of a reply, likeliest first. */
function TokenAlternatives({ arm, step, turn, index }: AlternativesProps): ReactElement {
  const found = useAsked(
    useCallback(() => lab.alternatives(arm.id, turn.handle, index, step), [arm.id, turn, index, step]),
  );
  const [all, setAll] = useState(false);
  if (!found) return <p className={`${styles.alternatives} muted`}>Asking the policy…</p>;

  const options = found.map((option, token) => ({ ...option, token })).sort((a, b) => b.chance - a.chance);
  const total = (verdict: Verdict): number =>
    options.reduce((sum, option) => sum + (option.verdict === verdict ? option.chance : 0), 0);
  const claims = options.some(({ verdict }) => verdict !== "none");
  return (
    <div className={`stack ${styles.alternatives}`}>
      <div>
        <h3>What else could it have said?</h3>
        <p className="muted">
          {arm.name} at step {formatStep(step)}, with an entropy here of{" "}
          {formatValue(turn.tokens[index].entropy)} nats.
        </p>
      </div>
      {claims && (
        <p className="row numeric">
          {(["true", "false", "generic"] as const).map((verdict) => (
            <Phrase key={verdict} verdict={verdict}>
              {percent(total(verdict))} {verdict}
            </Phrase>
          ))}
        </p>
      )}
      <ol>
        {options
          .filter(({ chosen }, rank) => all || chosen || rank < SHORT_LIST)
          .map(({ text, token, chance, verdict, chosen }) => (
            <li key={token} data-chosen={chosen}>
              <span>
                <VerdictMark verdict={verdict} />
                {text || "(nothing)"}
                {chosen && <span className="muted"> (said)</span>}
              </span>
              <Bar share={chance / options[0].chance} colour={armColour(arm.colour)} />
              <span className="numeric">{percent(chance)}</span>
            </li>
          ))}
      </ol>
      {options.length > SHORT_LIST && (
        <Button size="small" onClick={() => setAll(!all)}>
          {all ? "Show the likeliest" : `Show all ${options.length}`}
        </Button>
      )}
    </div>
  );
}

/** The alternatives to a phrase or, for a token of the answer, to each part of the answer. */
export function Alternatives(props: AlternativesProps): ReactElement {
  const { tokens } = props.turn;
  if (tokens[props.index]?.part === "think") return <TokenAlternatives {...props} />;
  const tabs = tokens.flatMap(({ part, name, text }, index) =>
    part === "answer"
      ? { value: String(index), label: name ?? text, content: <TokenAlternatives {...props} index={index} /> }
      : [],
  );
  return <Tabs label="Parts of the answer" tabs={tabs} />;
}
