import { useCallback, useMemo, useState, type ReactElement } from "react";
import type { Look } from "../../analysis/figure";
import { axisTitle, tileText } from "../../sweeps/results/map";
import { drawRecordedMap, planOfMap, type RecordedMaps } from "../../sweeps/results/recordedMaps";
import { sweepCommand } from "../../sweeps/plan/plan";
import { Figure } from "../experiments/Figure";
import { Command } from "../experiments/Notices";
import { openDot, Runs } from "../experiments/Runs";
import { Badge, Choices } from "../kit";
import styles from "./gallery.module.css";

export function CollapseMaps({ maps }: { maps: RecordedMaps }): ReactElement {
  const [name, setName] = useState(Object.keys(maps)[0]);
  const map = maps[name];
  const plan = useMemo(() => planOfMap(map), [map]);
  const draw = useCallback((look: Look) => drawRecordedMap(map, look), [map]);
  const options = Object.entries(maps).map(([value, { sweep }]) => ({
    value,
    label: sweep.axes
      .slice(0, 2)
      .map((axis) => axisTitle(axis, sweep))
      .join(" × "),
  }));
  return (
    <>
      <h3 className={styles.claimTitle}>A map of collapse</h3>
      <p>
        <Badge>Recorded</Badge> Does the collapse need the demo's exact settings? Each cell changes two of
        them, with and without the filter. Click a tile to train that run again in the lab.
      </p>
      <div className="row">
        <Choices label="Map" value={name} options={options} onValueChange={setName} />
      </div>
      <Figure draw={draw} onPress={(dot) => openDot(plan, dot)} />
      <Runs plan={plan} noteOn={({ index }) => tileText(map.runs[index])} />
      <Command command={sweepCommand(plan.sweep)} />
    </>
  );
}
