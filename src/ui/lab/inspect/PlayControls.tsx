/** The two ways in which a person takes a turn. */
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, type LucideIcon } from "lucide-react";
import type { FormEvent, ReactElement } from "react";
import { Button, TextField } from "../../kit";
import { click, endTurn, send, type Game, type Standing, type Table } from "./playing";
import { preference } from "../../kit/preferences";
import styles from "./games.module.css";

const MAX_REPLY_LENGTH = 2000;
const BLANK_REPLY = "<think></think><answer></answer>";
const ARROWS: Readonly<Record<string, LucideIcon>> = {
  Up: ArrowUp,
  Down: ArrowDown,
  Left: ArrowLeft,
  Right: ArrowRight,
};

/** What has been typed and not yet sent. It outlasts the dialog, and a reload. */
const useDrafts = preference("play", { action: "", reply: BLANK_REPLY }, { tabOnly: true });

export interface Controls {
  table: Table;
  game: Game;
  standing: Standing;
  onPlay(game: Game): void;
}

export function Clicking({ table, game, standing, onPlay }: Controls): ReactElement {
  const { env } = table;
  const typed = useDrafts((drafts) => drafts.action);
  const setTyped = (action: string): void => void useDrafts.setState({ action });
  const choices = env.choices?.(standing.state) ?? env.actionNames ?? [];
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onPlay(click(table, game, typed.trim()));
    setTyped("");
  };
  return (
    <>
      {choices.length > 0 && (
        <div className="row" role="group" aria-label="Actions" data-repeats>
          {choices.map((action, index) => (
            <Button key={index} icon={ARROWS[action]} onClick={() => onPlay(click(table, game, action))}>
              {action}
            </Button>
          ))}
          {env.horizon.actionsPerTurn > 1 && (
            <Button
              variant="quiet"
              disabled={game.pending.length === 0}
              onClick={() => onPlay(endTurn(game))}
            >
              End the turn
            </Button>
          )}
        </div>
      )}
      {!env.actionNames && (
        <form className={styles.playForm} onSubmit={submit}>
          <TextField
            label={choices.length > 0 ? "Or an action of your own" : "Your answer"}
            mono
            autoComplete="off"
            autoCapitalize="off"
            maxLength={MAX_REPLY_LENGTH}
            value={typed}
            onValueChange={setTyped}
          />
          <Button type="submit" variant="primary" disabled={!typed.trim()}>
            Send
          </Button>
        </form>
      )}
    </>
  );
}

export function Typing({ table, game, standing, onPlay }: Controls): ReactElement {
  const { env, rules } = table;
  const text = useDrafts((drafts) => drafts.reply);
  const setText = (reply: string): void => void useDrafts.setState({ reply });
  const example = (env.choices?.(standing.state) ?? env.actionNames ?? [])
    .slice(0, env.horizon.actionsPerTurn)
    .join(" || ");
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onPlay(send(table, game, text));
    setText(BLANK_REPLY);
  };
  return (
    <form className={styles.playForm} onSubmit={submit}>
      <TextField
        label="Your reply, in RAGEN's format"
        hint={`${example && `An answer looks like: ${example}. `}A malformed reply costs ${rules.formatPenalty} and the turn.`}
        mono
        rows={3}
        autoCapitalize="off"
        spellCheck={false}
        maxLength={MAX_REPLY_LENGTH}
        value={text}
        onValueChange={setText}
      />
      <Button type="submit" variant="primary">
        Send
      </Button>
    </form>
  );
}
