import { Pause, Play } from "lucide-react";
import { useEffect, useMemo, useState, type ReactElement } from "react";
import { describeMetric } from "../../../schema/metrics";
import type { RecordedRun } from "../../../schema/messages/transcript";
import { formatShare, formatValue } from "../../kit/format";
import { rangeOf, valueOn, type Line } from "../charts/lines";
import { Plot, type Stroke } from "../charts/Plot";
import { chartsFor, type ChartSpec } from "../charts/stories";
import { ArmName, Button, Slider, useSize } from "../../kit";
import { MATCHED } from "../panels/Matrix";
import { useNoun } from "../../state/selected";
import { armColour } from "../../kit/theme/arms";
import { Replies } from "./Replies";
import { TextMatrix } from "./StoredMatrix";
import languageStyles from "./language.module.css";
import chartsStyles from "../charts/charts.module.css";
import whichStyles from "../panels/which.module.css";

/** Long enough to read a reply or two. */
const STEP_MS = 900;

interface At {
  run: RecordedRun;
  step: number;
}

const lastStepOf = (run: RecordedRun): number => run.arms[0].steps.length - 1;

function RecordedChart({ run, step, spec }: At & { spec: ChartSpec }): ReactElement {
  const [ref, size] = useSize();
  const noun = useNoun();
  const strokes = useMemo(() => run.arms.map((_, colour): Stroke => ({ colour, role: "main" })), [run]);
  const { lines, range } = useMemo(() => {
    const until = (last: number): Line[] =>
      run.arms.map(({ steps }) => {
        const measured = steps
          .slice(0, last + 1)
          .filter(({ metrics }) => typeof metrics[spec.key] === "number");
        return [measured.map((each) => each.step), measured.map(({ metrics }) => metrics[spec.key])];
      });
    return { lines: until(step), range: rangeOf(until(Infinity), spec.share ? 1 : 0) };
  }, [run, step, spec]);
  const { label } = describeMetric(spec.key);
  const measuredAt = lines[0][0].at(-1) ?? step;
  return (
    <figure className={languageStyles.lobbyChart} aria-label={label}>
      <figcaption className={chartsStyles.caption}>
        <h3>{spec.question?.replace("{noun}", noun)}</h3>
        <span className={chartsStyles.metric}>{label}</span>
        <span className="pushed numeric">
          {lines.map((line, colour) => (
            <b key={colour} style={{ color: armColour(colour) }}>
              <span className="visually-hidden">{run.arms[colour].name}</span>{" "}
              {(spec.share ? formatShare : formatValue)(valueOn(line, step))}
            </b>
          ))}
          {measuredAt < step && <span className="small muted"> at step {measuredAt}</span>}
        </span>
      </figcaption>
      <div ref={ref} className={chartsStyles.area}>
        {size.width > 0 && (
          <Plot {...{ strokes, lines, range, size }} horizon={lastStepOf(run)} share={spec.share} timeAxis />
        )}
      </div>
    </figure>
  );
}

/** A recorded run at any of its steps: each arm's replies, the curves so far, and the last cross-scoring. */
export function Recording({ run }: { run: RecordedRun }): ReactElement {
  const last = lastStepOf(run);
  const [step, setStep] = useState(last);
  const [wanted, setPlaying] = useState(false);
  const playing = wanted && step < last;
  useEffect(() => {
    if (!playing) return;
    const timer = setInterval(() => setStep((now) => now + 1), STEP_MS);
    return () => clearInterval(timer);
  }, [playing]);
  function toggle(): void {
    if (step === last) setStep(0);
    setPlaying(!playing);
  }
  const probed = run.arms.map(({ steps }) => steps.slice(0, step + 1).findLast(({ probe }) => probe)!);
  return (
    <>
      <div className={`panel lobby-replies ${languageStyles.writtenArms}`}>
        {run.arms.map(({ name, steps }, colour) => (
          <section key={name} className={languageStyles.writtenArm} aria-label={`${name}'s replies`}>
            <h2 className={languageStyles.writtenHead}>
              <ArmName index={colour}>{name}</ArmName>
            </h2>
            <div className={languageStyles.writtenScroll} tabIndex={0}>
              <Replies groups={steps[step].groups} />
            </div>
          </section>
        ))}
      </div>
      <div className={`panel ${languageStyles.lobbyCharts}`}>
        {chartsFor("lm-collapse").map((spec) => (
          <RecordedChart key={spec.key} {...{ run, step, spec }} />
        ))}
        <div className={languageStyles.lobbyMatrices}>
          {run.arms.map(({ name }, colour) => (
            <TextMatrix
              key={name}
              arm={{ name, colour }}
              probe={probed[colour].probe}
              retrieval={probed[colour].metrics[MATCHED]}
            />
          ))}
          <p className={whichStyles.matricesNote}>
            Cross-scoring at step {probed[0].step}. A strong diagonal means that you can tell the prompt from
            the reasoning alone.
          </p>
        </div>
      </div>
      <div className={languageStyles.lobbyTime}>
        <Button icon={playing ? Pause : Play} onClick={toggle}>
          {playing ? "Pause" : "Play the recording"}
        </Button>
        <Slider
          label="Recorded step"
          value={step}
          min={0}
          max={last}
          step={1}
          onValueChange={(value) => (setPlaying(false), setStep(value))}
        />
        <span className="numeric">
          step <strong>{step}</strong>
        </span>
      </div>
    </>
  );
}
