import katex from "katex";
import "katex/dist/katex.min.css";
import { ArrowRight, StepForward } from "lucide-react";
import { cloneElement, Fragment, useEffect, useRef, useState, type ReactElement } from "react";
import { withRegistry } from "../../../config/registry";
import type { CreditedEpisode, TokenTerm, UpdateView } from "../../../messages/views";
import { Phrases, Picture } from "../drawing";
import { Badge, Button, Choices, Dialog, type DialogProps } from "../../kit";
import { lab, useEnvironment, useRegistry, useView } from "../../state";
import { Terms } from "../../kit/Term";
import { ArmChoice } from "../controls/ArmChoice";
import { useSelectedArm } from "../../state/selected";
import { Batch, RankedGroups } from "./Batch";
import { SLIDES } from "./slides";
import type { Working } from "./working/sums";
import styles from "./slowMotion.module.css";

const LAST = SLIDES.length - 1;
const SLIDE_OPTIONS = SLIDES.map(({ name }, index) => ({
  value: String(index),
  label: `${index + 1} ${name}`,
}));

type Where = Pick<TokenTerm, "turn" | "index">;

interface TurnsProps {
  episode: CreditedEpisode;
  chosen?: Where;
  onChoose(where: Where): void;
}

function Turns({ episode, chosen, onChoose }: TurnsProps): ReactElement {
  const env = useEnvironment();
  return (
    <ol className={styles.slowTurns}>
      {episode.turns.map(({ state, tokens }, turn) => {
        const opens = (index: number) => ({
          "aria-pressed": chosen?.turn === turn && chosen.index === index,
          onClick: () => onChoose({ turn, index }),
        });
        return (
          <li key={turn}>
            <Picture env={env} state={state} />
            <Phrases tokens={tokens} wrap={(phrase, index) => cloneElement(phrase, opens(index))} />
            <span className={styles.slowAnswer}>
              {tokens.map(
                ({ part, text }, index) =>
                  part === "answer" && (
                    <Button key={index} size="small" {...opens(index)}>
                      {text.trim() || "(nothing)"}
                    </Button>
                  ),
              )}
            </span>
          </li>
        );
      })}
    </ol>
  );
}

/** A formula of ours, never a user's text. It is set inline, so that it wraps on a narrow screen. */
const typeset = (tex: string): { __html: string } => ({
  __html: katex.renderToString(`\\displaystyle ${tex}`),
});

function Worked({ title, working: { lines, note } }: { title: string; working: Working }): ReactElement {
  return (
    <section className={`card ${styles.worked}`} aria-label="The sum, worked out" aria-live="polite">
      <h3>{title}</h3>
      {lines.length > 0 && (
        <dl>
          {lines.map(([label, tex]) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd dangerouslySetInnerHTML={typeset(tex)} />
            </Fragment>
          ))}
        </dl>
      )}
      <p>{note}</p>
    </section>
  );
}

const indexOfLargest = (values: readonly number[]): number => values.indexOf(Math.max(...values));

/** A group of an update, and perhaps one of its episodes, by their indices. */
export interface Focus {
  readonly step: number;
  readonly group: number;
  readonly episode?: number;
}

interface WalkProps {
  update: UpdateView;
  at: number;
  focus?: Focus;
  onSlide(slide: number): void;
}

function Walk({ update: sent, at, focus, onSlide }: WalkProps): ReactElement {
  // A message leaves the registry behind, and a plugin's methods are described there.
  const update = { ...sent, config: withRegistry(sent.config, useRegistry()) };
  const { config, groups } = update;
  // Left to itself, it opens on the episode with the most to teach.
  const [p, setGroup] = useState(
    focus?.group ?? indexOfLargest(groups.map(({ kept, rewardStd }) => (kept ? rewardStd : -1))),
  );
  const [picked, setEpisode] = useState(focus?.episode);
  const [where, setWhere] = useState<Where>();
  const detail = useRef<HTMLDivElement>(null);
  // On a phone the term lies below the fold.
  useEffect(() => {
    if (where) detail.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [where]);
  const [slide, group] = [SLIDES[at], groups[p]];
  const index = picked ?? indexOfLargest(group.scores);
  const episode = group.episodes[index];
  const { tokens } = episode;
  const token = slide.byToken
    ? (tokens?.find((each) => each.turn === where?.turn && each.index === where.index) ??
      tokens?.[1] ??
      tokens?.[0])
    : undefined;
  const words = token && (episode.turns[token.turn].tokens[token.index].text || "(nothing)");
  const onValueChange = (chosen: string): void => (setGroup(Number(chosen)), setEpisode(undefined));
  const choice = { update, value: String(p), onValueChange };
  return (
    <div className={styles.slow}>
      <p className={styles.slowSay} aria-live="polite">
        <strong>{slide.name}.</strong> <Terms text={slide.say(update)} />
      </p>
      <Batch {...choice} slide={slide} />
      <div className={styles.column} ref={detail}>
        <div className="row">
          <h3 className="eyebrow">Group {p + 1}</h3>
          <Choices
            label="Episode"
            value={String(index)}
            options={group.episodes.map((_, i) => ({
              value: String(i),
              label: (
                <span className="numeric">
                  <span className={styles.slowTry}>{i + 1}</span> {slide.figure(group, i)}
                </span>
              ),
            }))}
            onValueChange={(i) => setEpisode(Number(i))}
          />
          {group.outOfReach && <Badge>out of reach</Badge>}
        </div>
        {slide.ranks ? (
          <RankedGroups {...choice} />
        ) : (
          <Turns
            episode={episode}
            chosen={token}
            onChoose={(chosen) => (setWhere(chosen), onSlide(slide.byToken ? at : LAST))}
          />
        )}
        <Worked
          title={`${words ? `“${words}”` : slide.ranks ? `Group ${p + 1}` : `Episode ${index + 1}`}, worked out`}
          working={slide.work({ config, groups, group, index, episode }, token)}
        />
      </div>
    </div>
  );
}

/** The update that follows the cursor, stage by stage. It is really taken, on a copy of the weights. */
export function SlowMotionDialog({ focus, ...props }: DialogProps & { focus?: Focus }): ReactElement {
  const arm = useSelectedArm();
  const { data } = useView("update", arm.id);
  const [at, setSlide] = useState(0);
  useEffect(() => lab.pause(), []);
  return (
    <Dialog
      {...props}
      title={data ? `Update ${data.step} in slow motion` : "One update in slow motion"}
      size="full"
      toolbar={
        <>
          <Choices
            label="Stage"
            value={String(at)}
            options={SLIDE_OPTIONS}
            onValueChange={(slide) => setSlide(Number(slide))}
          />
          <Button
            variant="primary"
            data-repeats
            icon={at === LAST ? StepForward : ArrowRight}
            onClick={() => (at === LAST ? (lab.step(), setSlide(0)) : setSlide(at + 1))}
          >
            {at === LAST ? "Next update" : "Next stage"}
          </Button>
          <span className="pushed">
            <ArmChoice />
          </span>
        </>
      }
    >
      {data?.groups.length ? (
        <Walk
          key={`${arm.id}/${data.step}`}
          update={data}
          at={at}
          focus={focus?.step === data.step ? focus : undefined}
          onSlide={setSlide}
        />
      ) : (
        <p className="muted" role="status">
          {data ? "No group of this update had a usable reward." : "Taking the update…"}
        </p>
      )}
    </Dialog>
  );
}
