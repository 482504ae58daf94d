import { ArrowRight, StepForward } from "lucide-react";
import {
  cloneElement,
  Fragment,
  useEffect,
  useRef,
  useState,
  type ComponentProps,
  type ReactElement,
} from "react";
import { BLANK } from "../../../envs/contract";
import { tokenAt } from "../../../envs/reply";
import { ALGORITHMS } from "../../schema/algorithms";
import type { CreditedEpisode, TokenTerm, UpdateView } from "../../schema/views";
import { Phrases, Picture } from "../drawing";
import { Badge, Button, Choices, Dialog, type DialogProps } from "../kit";
import { lab, useEnvironment, useView } from "../lab";
import { Terms } from "../learn/Term";
import { ArmChoice } from "../screen/ArmChoice";
import { useSelectedArm } from "../screen/hooks";
import { Batch } from "./Batch";
import "./slowMotion.css";
import { STAGES } from "./stages";
import { Tex } from "./Tex";
import type { Working } from "./working";

const LAST = STAGES.length - 1;
const STAGE_OPTIONS = STAGES.map(({ name }, index) => ({
  value: String(index),
  label: `${index + 1} ${name}`,
}));

type Where = Pick<TokenTerm, "turn" | "place">;

function Turns({
  episode,
  chosen,
  onChoose,
}: {
  episode: CreditedEpisode;
  chosen?: Where;
  onChoose(where: Where): void;
}): ReactElement {
  const env = useEnvironment();
  return (
    <ol className="slow-turns">
      {episode.turns.map(({ state, reply, verdicts }, turn) => {
        const opens = (
          place: number,
        ): Pick<ComponentProps<"span">, "aria-pressed"> & { onClick(): void } => ({
          "aria-pressed": chosen?.turn === turn && chosen.place === place,
          onClick: () => onChoose({ turn, place }),
        });
        return (
          <li key={turn}>
            <Picture env={env} state={state} />
            <Phrases
              grammar={env.grammar}
              {...{ reply, verdicts }}
              wrap={(phrase, place) => cloneElement(phrase, opens(place))}
            />
            <span className="slow-answer">
              {env.grammar.map(
                ({ part }, place) =>
                  part === "answer" &&
                  reply[place] !== BLANK && (
                    <Button key={place} size="small" {...opens(place)}>
                      {tokenAt(env.grammar, reply, place)?.text.trim() || "(nothing)"}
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

function Worked({ title, working: { lines, note } }: { title: string; working: Working }): ReactElement {
  return (
    <section className="worked" aria-label="The sum, worked out" aria-live="polite">
      <h3>{title}</h3>
      {lines.length > 0 && (
        <dl>
          {lines.map(([label, tex]) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>
                <Tex>{tex}</Tex>
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
      <p>{note}</p>
    </section>
  );
}

const indexOfLargest = (values: readonly number[]): number => values.indexOf(Math.max(...values));

function Walk({
  update,
  at,
  onStage,
}: {
  update: UpdateView;
  at: number;
  onStage(stage: number): void;
}): ReactElement {
  const { grammar } = useEnvironment();
  const { config, groups } = update;
  // It opens on the episode with the most to teach.
  const [p, setGroup] = useState(() =>
    indexOfLargest(groups.map(({ kept, rewardStd }) => (kept ? rewardStd : -1))),
  );
  const [picked, setEpisode] = useState<number>();
  const [where, setWhere] = useState<Where>();
  const detail = useRef<HTMLDivElement>(null);
  // On a phone the term lies below the fold.
  useEffect(() => {
    if (where) detail.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [where]);
  const [stage, group] = [STAGES[at], groups[p]];
  const index = picked ?? indexOfLargest(group.scores);
  const episode = group.episodes[index];
  const { tokens } = episode;
  const token =
    at === LAST
      ? (tokens?.find(({ turn, place }) => turn === where?.turn && place === where.place) ??
        tokens?.[1] ??
        tokens?.[0])
      : undefined;
  const words =
    token && (tokenAt(grammar, episode.turns[token.turn].reply, token.place)?.text || "(nothing)");
  return (
    <div className="slow">
      <p className="slow-say" aria-live="polite">
        <strong>{stage.name}.</strong> <Terms text={stage.say(update)} />
      </p>
      <Batch
        {...{ groups, stage }}
        chosen={p}
        onChoose={(chosen) => (setGroup(chosen), setEpisode(undefined))}
      />
      <div className="slow-group" ref={detail}>
        <div className="row">
          <h3 className="eyebrow">Group {p + 1}</h3>
          <Choices
            label="Episode"
            value={String(index)}
            options={group.episodes.map((_, i) => ({
              value: String(i),
              label: (
                <span className="numeric">
                  <span className="slow-try">{i + 1}</span> {stage.figure(group, i)}
                </span>
              ),
            }))}
            onValueChange={(i) => setEpisode(Number(i))}
          />
          {group.outOfReach && <Badge>out of reach</Badge>}
        </div>
        <Turns episode={episode} chosen={token} onChoose={(chosen) => (setWhere(chosen), onStage(LAST))} />
        <Worked
          title={
            words
              ? `${ALGORITHMS[config.algorithm].title}'s term for “${words}”`
              : `Episode ${index + 1}, worked out`
          }
          working={stage.work({ config, group, index, episode }, token)}
        />
      </div>
    </div>
  );
}

/** The update that follows the cursor, stage by stage. It is really taken, on a copy of the weights. */
export function SlowMotionDialog(props: DialogProps): ReactElement {
  const arm = useSelectedArm();
  const { data } = useView("update", arm.id);
  const [at, setStage] = useState(0);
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
            options={STAGE_OPTIONS}
            onValueChange={(stage) => setStage(Number(stage))}
          />
          <Button
            variant="primary"
            icon={at === LAST ? StepForward : ArrowRight}
            onClick={() => (at === LAST ? (lab.step(), setStage(0)) : setStage(at + 1))}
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
        <Walk key={`${arm.id}/${data.step}`} update={data} at={at} onStage={setStage} />
      ) : (
        <p className="muted" role="status">
          {data ? "No group of this update had a usable reward." : "Taking the update…"}
        </p>
      )}
    </Dialog>
  );
}
