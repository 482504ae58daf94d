import { useState, type ReactElement, type ReactNode } from "react";
import { entropyKey, type Findings } from "../../analysis/logs/findings";
import { nameToLog } from "../../analysis/logs/keys";
import { describeMetric } from "../../schema/metrics";
import { chartOf, ENTROPY, INFORMATION, REWARD, SUCCESS, type ChartSpec } from "../charts/stories";
import { Select } from "../kit";
import { LogChart } from "./LogChart";
import type { Shown } from "./opened";

/** The echo trap's early warning and its confirmation, which the free charts show first. */
const PREFERRED = ["rollout/in_group_reward_std", "actor/grad_norm", "rollout/in_group_std"];
const FREE_CHARTS = 2;

/** The main screen's four charts, and two of any other metric. */
export function LogCharts({ found, curves }: { found: Findings; curves: Shown["curves"] }): ReactElement {
  const [chosen, setChosen] = useState<Readonly<Record<number, string>>>({});
  const keys = Object.keys(curves);
  const fixed: ChartSpec[] = [{ ...ENTROPY, key: entropyKey(keys) }, INFORMATION, SUCCESS, REWARD];
  const others = keys.filter((key) => !fixed.some((spec) => spec.key === key));
  const options = others.map((key) => {
    const { label } = describeMetric(key);
    return { value: key, label, description: label === key ? undefined : key };
  });
  const firsts = [...new Set([...PREFERRED.filter((key) => others.includes(key)), ...others])];
  const chart = (spec: ChartSpec, place: number, picker?: ReactNode): ReactElement => (
    <LogChart
      key={place}
      {...{ spec, curves, picker }}
      lastStep={found.span?.last ?? 0}
      source={
        curves[spec.key] ? (found.sources[spec.key]?.join(", ") ?? spec.key) : nameToLog(spec.key, keys)
      }
    />
  );
  return (
    <div className="log-charts">
      {fixed.map((spec, place) => chart(spec, place))}
      {firsts.slice(0, FREE_CHARTS).map((first, place) => {
        const key = others.includes(chosen[place]) ? chosen[place] : first;
        return chart(
          chartOf(key),
          fixed.length + place,
          <Select
            label={`Metric of chart ${fixed.length + place + 1}`}
            value={key}
            options={options}
            onValueChange={(value) => setChosen({ ...chosen, [place]: value })}
          />,
        );
      })}
    </div>
  );
}
