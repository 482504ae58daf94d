import { Bot, Dices, RotateCcw } from "lucide-react";
import {
  startTransition,
  Suspense,
  use,
  useCallback,
  useEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactElement,
} from "react";
import { hasPhrases } from "../../../../envs/phrases/none";
import type { EnvironmentName } from "../../../../envs/registry";
import { stream } from "../../../rl/random";
import { environmentOf } from "../../../config/environment";
import { presetConfig, suitedPreset } from "../../../config/presets";
import { registryOf } from "../../../config/registry";
import { formatValue } from "../../kit/format";
import { Picture } from "../drawing";
import { ArmName, Badge, Button, Choices, Dialog, Select, type DialogProps } from "../../kit";
import { lab, useConfig, useLab } from "../../state";
import { useSelectedArm } from "../../state/selected";
import { Clicking, Typing, type Controls } from "./PlayControls";
import { click, NEW_GAME, remark, standingOf, type Game, type Table } from "./playing";
import { Storyboard } from "./Storyboard";
import { useAsked } from "./useAsked";
import { useReachedStep } from "./useReachedStep";
import styles from "./games.module.css";

const MODES = [
  { value: "click", label: "Click" },
  { value: "type", label: "Type as an LLM" },
] as const;

type Mode = (typeof MODES)[number]["value"];

function Log({ table: { env }, game, standing }: Omit<Controls, "onPlay">): ReactElement {
  return (
    <div role="log" aria-label="Your turns" className={`${styles.playLog} numeric`}>
      {standing.played.map((turn, index) => {
        const said = remark(env, game.turns[index] ?? game.pending, turn);
        return (
          <div key={index}>
            <span className="eyebrow">Turn {index + 1}</span>
            <span>
              <code>{turn.moves.map(({ action }) => action).join(" || ") || "nothing"}</code>
              {said && <span className="muted"> {said}</span>}
            </span>
            <span className="row">
              {turn.penalty < 0 && <Badge mood="bad">format {formatValue(turn.penalty)}</Badge>}
              <Badge mood={turn.reward > 0 ? "good" : "neutral"}>reward {formatValue(turn.reward)}</Badge>
            </span>
          </div>
        );
      })}
    </div>
  );
}

function Rival({ table: { env, problem, luck } }: { table: Table }): ReactElement {
  const { id, name, colour } = useSelectedArm();
  const step = useReachedStep(id);
  const episode = useAsked(
    useCallback(
      async () => (step === undefined ? undefined : lab.ask(id, problem, luck, step)),
      [id, problem, luck, step],
    ),
  );
  const shown = useCallback(
    (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" }),
    [],
  );
  if (!episode) return <p className="muted">Asking the policy…</p>;
  return (
    <section className={`stack ${styles.playRival}`} ref={shown}>
      <h3>
        <ArmName index={colour}>{name}</ArmName> at step {step} scores {formatValue(episode.reward)}
      </h3>
      <Storyboard {...{ env, episode }} />
    </section>
  );
}

function Episode({
  drawn,
  typing,
  rivalled,
  onAgain,
}: {
  /** Its problem may still be a promise. */
  drawn: Table;
  typing: boolean;
  rivalled: boolean;
  onAgain(): void;
}): ReactElement {
  const problem = drawn.problem instanceof Promise ? use(drawn.problem) : drawn.problem;
  const table = useMemo(() => ({ ...drawn, problem }), [drawn, problem]);
  const { env } = table;
  const [game, setGame] = useState(NEW_GAME);
  // While a task in text works out a turn, the last one stays in view.
  const onPlay = (next: Game): void =>
    hasPhrases(env) ? setGame(next) : startTransition(() => setGame(next));
  const [rival, setRival] = useState(false);
  const standing = standingOf(table, game, use);
  const { state, over, solved, score } = standing;
  const controls = { table, game, standing, onPlay };
  const side = useRef<HTMLDivElement>(null);
  // The control that made the last move may be gone, and the keyboard goes on from the next one.
  useEffect(() => {
    const lost = !side.current?.contains(document.activeElement);
    if (lost && (game !== NEW_GAME || table.luck > 0))
      side.current?.querySelector<HTMLElement>("button, input, textarea")?.focus();
  }, [game, table.luck]);
  const steer = (event: KeyboardEvent): void => {
    const move = event.key.replace("Arrow", "");
    if (typing || !env.actionNames?.includes(move)) return;
    event.preventDefault();
    onPlay(click(table, game, move));
  };
  return (
    <div className={styles.play} onKeyDown={steer}>
      <div className={styles.playState}>
        <Picture env={env} state={state} />
        {typing && env.draw && (
          <figure>
            <figcaption className="eyebrow">What an LLM would be shown</figcaption>
            <pre className="picture">{env.describe(state)}</pre>
          </figure>
        )}
      </div>
      <div className="stack" ref={side}>
        <h3 role="status" className={styles.playStatus}>
          {over
            ? `${solved ? "Solved" : "Not solved"}. Your score is ${formatValue(score)}.`
            : `Turn ${game.turns.length + 1} of ${env.horizon.turns}`}
        </h3>
        {!over && (typing ? <Typing {...controls} /> : <Clicking {...controls} />)}
        {over && (
          <div className="row">
            <Button variant="primary" icon={RotateCcw} onClick={onAgain}>
              Try again
            </Button>
            {rivalled && (
              <Button icon={Bot} onClick={() => setRival(true)}>
                See the policy try
              </Button>
            )}
          </div>
        )}
        <Log {...controls} />
      </div>
      {rival && <Rival table={table} />}
    </div>
  );
}

/** The user in the policy's place, in any environment. The run is left as it is. */
export function PlayDialog(props: DialogProps): ReactElement {
  const own = useConfig();
  const seed = useLab((state) => state.experiment.seed);
  const [name, setName] = useState(own.env);
  const [mode, setMode] = useState<Mode>("click");
  const [{ drawn, luck }, setTry] = useState({ drawn: 0, luck: 0 });
  useEffect(() => lab.pause(), []);
  const table = useMemo((): Table => {
    const { preset, overrides } = suitedPreset(name, "grpo", registryOf(own));
    const rules = name === own.env ? own : presetConfig(preset, overrides, registryOf(own));
    const env = environmentOf(rules);
    return { env, rules, luck, problem: env.start("heldOut", stream(seed, "a person's problem", drawn)) };
  }, [name, own, seed, drawn, luck]);
  const { environments } = registryOf(own);
  const { summary, noun } = environments[name];
  return (
    <Dialog
      {...props}
      title="Play it yourself"
      description={table.env.summary ?? summary}
      size="large"
      toolbar={
        <>
          <Select<EnvironmentName>
            label="Environment to play"
            value={name}
            options={Object.entries(environments)
              .filter(([, { unlisted }]) => !unlisted)
              .map(([value, { title }]) => ({
                value: value as EnvironmentName,
                label: title,
              }))}
            onValueChange={setName}
          />
          <Choices<Mode> label="How to play" value={mode} options={MODES} onValueChange={setMode} />
          <Button
            icon={Dices}
            className="pushed"
            onClick={() => setTry({ drawn: drawn + 1, luck: luck + 1 })}
          >
            New {noun}
          </Button>
        </>
      }
    >
      <Suspense fallback={<p className="muted">Waiting for the {noun}…</p>}>
        <Episode
          key={`${name}/${luck}`}
          drawn={table}
          typing={mode === "type"}
          rivalled={name === own.env}
          onAgain={() => setTry({ drawn, luck: luck + 1 })}
        />
      </Suspense>
    </Dialog>
  );
}
