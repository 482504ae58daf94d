import { Play, Square } from "lucide-react";
import { memo, useState, type ReactElement } from "react";
import type { Arm } from "../../../formats/experiment";
import type { EpisodeView } from "../../../messages/views";
import { Actions, Phrases } from "../drawing";
import { Badge, Choices, IconButton, Popover } from "../../kit";
import { useEnvironment } from "../../state";
import { Alternatives } from "./Alternatives";
import { Card } from "./Card";
import { usePlayback } from "./usePlayback";
import styles from "./says.module.css";

interface EpisodeCardProps {
  arm: Arm;
  step: number;
  episode: EpisodeView;
}

/** It names the turn, since the one that is shown may be an earlier, wrong one. */
function outcomeOf({ solved, turns }: EpisodeView): string {
  if (!solved) return "not solved";
  return turns.length > 1 ? `solved on turn ${turns.length}` : "solved";
}

/** A running policy's try at one problem. It is acted out, and each phrase opens to its alternatives. */
export const EpisodeCard = memo(function EpisodeCard(latest: EpisodeCardProps): ReactElement {
  const env = useEnvironment();
  // An open phrase keeps the episode that it was opened on, while training goes on.
  const [opened, setOpened] = useState<EpisodeCardProps & { token: number }>();
  const { arm, step, episode } = opened ?? latest;
  const playback = usePlayback(episode);
  const turn = episode.turns[playback.turn];
  // A free reply, or one that was cut off, has no tokens of an answer to open.
  const answerAt = turn.tokens.findIndex(({ part }) => part === "answer");
  const openable = (trigger: ReactElement, token: number): ReactElement => (
    <Popover
      label="Alternatives"
      trigger={trigger}
      align="start"
      open={opened?.token === token}
      onOpenChange={(open) => {
        if (open && playback.replaying) playback.showTurn(playback.turn);
        setOpened((now) => (open ? { arm, step, episode, token } : now?.token === token ? undefined : now));
      }}
    >
      <Alternatives {...{ arm, step, turn }} index={token} />
    </Popover>
  );
  const head = (
    <>
      <Badge mood={episode.solved ? "good" : "neutral"}>{outcomeOf(episode)}</Badge>
      <span className={`${styles.episodeTurns} pushed`}>
        {env.horizon.turns > 1 && (
          <>
            <span className={styles.episodeTurnWord} aria-hidden>
              turn
            </span>
            <Choices
              label="Turn"
              value={String(playback.turn)}
              options={episode.turns.map((_, index) => ({ value: String(index), label: index + 1 }))}
              onValueChange={(index) => playback.showTurn(Number(index))}
            />
          </>
        )}
        <IconButton
          size="small"
          icon={playback.replaying ? Square : Play}
          label={playback.replaying ? "Stop the replay" : "Replay the episode"}
          onClick={playback.toggleReplay}
        />
      </span>
    </>
  );
  return (
    <Card {...{ arm, step, head }} state={playback.state}>
      <div className={styles.episodeText}>
        <Phrases {...turn} actions={answerAt < 0 ? turn.actions : undefined} wrap={openable} />
        {answerAt >= 0 &&
          openable(
            <button className={styles.episodeAnswer}>
              <Actions actions={turn.actions} />
            </button>,
            answerAt,
          )}
      </div>
    </Card>
  );
});
