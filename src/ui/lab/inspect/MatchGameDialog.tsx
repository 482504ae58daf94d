import { ArrowRight, Check, Dices, X } from "lucide-react";
import { useCallback, useEffect, useMemo, useRef, useState, type ReactElement } from "react";
import { stream } from "../../../rl/random";
import type { ProbeRecord } from "../../../messages/views";
import { formatShare } from "../../kit/format";
import { Phrases, Picture } from "../drawing";
import { Badge, Bar, Button, Choices, Dialog, type DialogProps } from "../../kit";
import { lab, useAbilities, useEnvironment, useLab } from "../../state";
import { Term } from "../../kit/Term";
import { ArmChoice } from "../controls/ArmChoice";
import { useNoun, useSelectedArm } from "../../state/selected";
import { deal, scoresOf, type Round } from "./matching";
import { useAsked } from "./useAsked";
import { useReachedStep } from "./useReachedStep";
import styles from "./games.module.css";

const RETRIEVAL = "probe/retrieval";

function Scores({ rounds, picks }: { rounds: readonly Round[]; picks: readonly number[] }): ReactElement {
  const { you, policy, chance } = scoresOf(rounds, picks);
  const rows = [
    ["You", you, "var(--ink)"],
    ["The policy", policy, "var(--spot)"],
    ["Chance", chance, "var(--line-strong)"],
  ] as const;
  return (
    <dl className={`${styles.matchScores} numeric`} aria-label="Scores">
      {rows.map(([name, points, colour]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <Bar share={points / rounds.length} colour={colour} />
            <strong>
              {Number(points.toFixed(2))} of {picks.length}
            </strong>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Game({ cross, armId }: { cross: ProbeRecord; armId: number }): ReactElement {
  const { step } = cross;
  const env = useEnvironment();
  const noun = useNoun();
  const seed = useLab((state) => state.experiment.seed);
  const [{ game, at, picks }, setPlay] = useState({ game: 0, at: 0, picks: [] as number[] });
  const rounds = useMemo(
    () => deal(cross, stream(seed, `matching ${armId} ${step}`, game)),
    [cross, seed, armId, step, game],
  );
  const { row, candidates, policyPick } = rounds[at];
  const pick = picks.at(at);
  const [shown, over] = [pick !== undefined, picks.length === rounds.length];
  const probed = lab.series(armId, RETRIEVAL).steps.findLast((measured) => measured <= step);
  const board = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (shown || at > 0 || game > 0)
      board.current?.querySelector<HTMLElement>(shown ? ".button" : `.${styles.matchCandidate}`)?.focus();
  }, [shown, at, game]);
  return (
    <div className={styles.match} ref={board}>
      <blockquote>
        <span className="eyebrow">
          Round {at + 1} of {rounds.length}: the policy wrote
        </span>
        <Phrases {...row} unmarked={!shown} />
      </blockquote>
      <div className={styles.matchCandidates} role="group" aria-label={`Which ${noun} was it written for?`}>
        {candidates.map((problem, index) => (
          <button
            key={index}
            type="button"
            className={styles.matchCandidate}
            data-right={shown ? problem === row.problem : undefined}
            aria-disabled={shown}
            onClick={() => shown || setPlay({ game, at, picks: [...picks, problem] })}
          >
            <Picture env={env} state={cross.states?.[problem]} text={cross.problems[problem]} />
            <span className="row">
              <strong>{"ABCD"[index]}</strong>
              {shown && problem === row.problem && (
                <Badge mood="good">
                  <Check aria-hidden /> this one
                </Badge>
              )}
              {problem === pick && (
                <Badge mood={pick === row.problem ? "good" : "bad"}>
                  {pick !== row.problem && <X aria-hidden />} you
                </Badge>
              )}
              {shown && problem === policyPick && <Badge mood="warn">the policy</Badge>}
            </span>
          </button>
        ))}
      </div>
      <div className={styles.matchFoot}>
        <Scores {...{ rounds, picks }} />
        <div className={styles.matchNext}>
          <p className="small" role="status">
            {shown && (
              <strong>
                {pick === row.problem ? "Right. " : `It was ${"ABCD"[candidates.indexOf(row.problem)]}. `}
              </strong>
            )}
            <span className={styles.matchNote}>
              The policy picks the {noun} under which it would likeliest have written this.
              {probed !== undefined && (
                <>
                  {" "}
                  Among all {cross.problems.length}, its <Term id="retrieval">retrieval accuracy</Term> at
                  step {probed} is {formatShare(lab.valueAt(armId, RETRIEVAL, probed))}.
                </>
              )}
            </span>
          </p>
          <Button
            variant="primary"
            icon={over ? Dices : ArrowRight}
            disabled={!shown}
            onClick={() => setPlay(over ? { game: game + 1, at: 0, picks: [] } : { game, at: at + 1, picks })}
          >
            {over ? "Play again" : "Next round"}
          </Button>
        </div>
      </div>
    </div>
  );
}

/** Mutual information as a game: reasoning that depends on the problem gives its problem away. */
export function MatchGameDialog(props: DialogProps): ReactElement {
  const noun = useNoun();
  const { id } = useSelectedArm();
  const { replay } = useAbilities();
  const now = useReachedStep(id);
  const [when, setWhen] = useState<"start" | "now">("now");
  const step = when === "now" ? now : 0;
  const view = useAsked(
    useCallback(async () => (step === undefined ? undefined : lab.view("policy", id, step)), [id, step]),
  );
  useEffect(() => lab.pause(), []);
  return (
    <Dialog
      {...props}
      title={`Which ${noun} was that?`}
      description={`Reasoning that depends on the ${noun} gives it away. A template leaves you guessing.`}
      size="large"
      toolbar={
        <>
          <ArmChoice />
          {Boolean(now) && (
            <Choices<typeof when>
              label="Policy"
              value={when}
              onValueChange={setWhen}
              options={[
                { value: "start", label: "Before training" },
                { value: "now", label: `At step ${now}` },
              ]}
            />
          )}
        </>
      }
    >
      {view?.probe ? (
        <Game key={`${id}/${view.step}`} cross={view.probe} armId={id} />
      ) : (
        <p className="muted" role="status">
          {replay ? "Asking the policy…" : "No cross-scoring was stored up to this step."}
        </p>
      )}
    </Dialog>
  );
}
