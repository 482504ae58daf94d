import { useEffect, useState, type ReactElement } from "react";
import { BLANK } from "../../../envs/contract";
import { marks, type Verdict } from "../../../envs/reply";
import type { Arm } from "../../schema/experiment";
import type { TurnView } from "../../schema/views";
import { formatStep, formatValue } from "../charts/format";
import { Phrase, VerdictMark } from "../drawing";
import { Bar, Button, Tabs } from "../kit";
import { lab, useEnvironment } from "../lab";
import { armColour } from "../theme/arms";

const SHORT_LIST = 6;

const percent = (chance: number): string => `${(100 * chance).toFixed(1)}%`;

interface AlternativesProps {
  arm: Arm;
  step: number;
  turn: TurnView;
  place: number;
}

/** What else the policy might have written at one place of a reply, likeliest first. */
function PlaceAlternatives({ arm, step, turn, place }: AlternativesProps): ReactElement {
  const env = useEnvironment();
  const [chances, setChances] = useState<number[]>();
  const [all, setAll] = useState(false);
  useEffect(() => {
    void lab.alternatives(arm.id, turn.prompt, turn.reply, place, step).then(setChances);
  }, [arm.id, turn, place, step]);
  if (!chances) return <p className="alternatives muted">Asking the policy…</p>;

  const options = env.grammar[place].tokens
    .map(({ text }, token) => ({
      text,
      token,
      chance: chances[token],
      verdict: marks(env, turn.state, turn.reply.with(place, token))[place],
      chosen: token === turn.reply[place],
    }))
    .sort((a, b) => b.chance - a.chance);
  const total = (verdict: Verdict): number =>
    options.reduce((sum, option) => sum + (option.verdict === verdict ? option.chance : 0), 0);
  const claims = options.some(({ verdict }) => verdict !== "none");
  return (
    <div className="stack alternatives">
      <div>
        <h3>What else could it have said?</h3>
        <p className="muted">
          {arm.name} at step {formatStep(step)}, with an entropy here of {formatValue(turn.entropies[place])}{" "}
          nats.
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

/** The alternatives to a phrase or, for a place of the answer, to each part of the answer. */
export function Alternatives(props: AlternativesProps): ReactElement {
  const { grammar } = useEnvironment();
  const parts = grammar.flatMap(({ name, part }, place) =>
    part === "answer" && props.turn.reply[place] !== BLANK ? [{ name, place }] : [],
  );
  if (grammar[props.place].part === "think") return <PlaceAlternatives {...props} />;
  return (
    <Tabs
      label="Parts of the answer"
      tabs={parts.map(({ name, place }) => ({
        value: name,
        label: name,
        content: <PlaceAlternatives {...props} place={place} />,
      }))}
    />
  );
}
