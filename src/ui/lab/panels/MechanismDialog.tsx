import { useEffect, type ReactElement } from "react";
import type { BucketView } from "../../../messages/views";
import { formatValue } from "../../kit/format";
import { Badge, Bar, Dialog, Table, type DialogProps } from "../../kit";
import { lab, useAbsence, useConfig, useView } from "../../state";
import { accent, ArmChoice } from "../controls/ArmChoice";
import { useSelectedArm } from "../../state/selected";
import { Timeline } from "../controls/Timeline";
import { describeTies } from "./groups";
import { Groups } from "./WhyPanel";
import styles from "./why.module.css";

type Measure = Exclude<keyof BucketView, "name" | "groups">;

/** Columns with the same `scale` share the length of their bars. */
const COLUMNS: readonly { measure: Measure; title: string; scale: string; grey?: boolean }[] = [
  { measure: "meanRewardStd", title: "Reward std", scale: "reward" },
  { measure: "task", title: "Task gradient", scale: "gradient" },
  { measure: "entropy", title: "Entropy gradient", scale: "gradient", grey: true },
  { measure: "kl", title: "KL gradient", scale: "gradient", grey: true },
  { measure: "signal", title: "Signal", scale: "group" },
  { measure: "noise", title: "Noise", scale: "group", grey: true },
  { measure: "snr", title: "SNR", scale: "ratio" },
];

function Buckets({ buckets }: { buckets: readonly BucketView[] }): ReactElement {
  const longest = (scale: string): number =>
    Math.max(
      ...COLUMNS.filter((column) => column.scale === scale).flatMap(({ measure }) =>
        buckets.map((bucket) => bucket[measure] ?? 0),
      ),
    ) || 1;
  const rows = buckets.map((bucket) => [
    <>
      {bucket.name === "all" ? "All" : bucket.name.replace("bucket_", "")}{" "}
      <span className="muted">({bucket.groups})</span>
    </>,
    ...COLUMNS.map(({ measure, scale, grey }) => (
      <>
        {formatValue(bucket[measure])}
        {bucket[measure] !== null && (
          <Bar
            share={bucket[measure] / longest(scale)}
            colour={grey ? "var(--line-strong)" : "var(--accent)"}
          />
        )}
      </>
    )),
  ]);
  const header = ["Bucket (groups)", ...COLUMNS.map(({ title }) => title)];
  return <Table label="Gradients by bucket" className={styles.buckets} {...{ header, rows }} />;
}

function Forecast({ forecast }: { forecast: number | null }): ReactElement {
  const likely = forecast !== null && forecast > 1;
  return (
    <div className={styles.forecast}>
      <h3>Will filtering help?</h3>
      <p className="row">
        <strong className="numeric">{formatValue(forecast)}</strong>
        <Badge mood={likely ? "good" : "warn"}>
          {forecast === null ? "no group varies" : likely ? "likely to help" : "little to gain"}
        </Badge>
      </p>
      <p className="small muted">
        Std(RV) / Mean(RV): how unevenly reward variance is spread over the prompts. In RAGEN-2, filtering
        helped where this was above 1, and hurt at 0.33.
      </p>
    </div>
  );
}

export function MechanismDialog(props: DialogProps): ReactElement {
  const arm = useSelectedArm();
  const { data: view, pending } = useView("mechanism", arm.id);
  const config = useConfig();
  const absence = useAbsence(arm.id);
  useEffect(() => lab.pause(), []);
  return (
    <Dialog
      {...props}
      title="The mechanism"
      description={`${describeTies(config, view?.buckets)} The regularisers push on every prompt alike, and know nothing of the problem.`}
      size="full"
      footer={
        <>
          <ArmChoice />
          <Timeline />
        </>
      }
    >
      <div className={`stack ${styles.mechanism}`} style={accent(arm.colour)} aria-busy={pending}>
        {view && (
          <div className={styles.mechanismTop}>
            <Groups view={view} />
            <Forecast forecast={view.forecast} />
          </div>
        )}
        <div>
          <h3>The next update's gradients, from the groups that vary least to those that vary most</h3>
          <p className="small muted">
            Signal is the part of a group's task gradient on which its episodes agree, and noise is its
            sampling error. SNR is signal over noise plus the regulariser's gradient. All are measured before
            the filter.
          </p>
        </div>
        {view ? (
          <Buckets buckets={view.buckets} />
        ) : (
          <p className="muted">{absence ?? "Measuring the gradients…"}</p>
        )}
      </div>
    </Dialog>
  );
}
