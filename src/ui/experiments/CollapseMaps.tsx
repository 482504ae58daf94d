import { FlaskConical } from "lucide-react";
import { useEffect, useMemo, useState, type ReactElement } from "react";
import { axisTitle, valueLabel } from "../../analysis/sweep/map";
import { OUTCOMES } from "../../analysis/sweep/outcome";
import {
  drawRecordedMap,
  planOfMap,
  RECORDED_MAPS_FILE,
  type RecordedMap,
  type RecordedMaps,
} from "../../analysis/sweep/recordedMaps";
import { runsOfArm, seedList } from "../../schema/sweeps/runs";
import { Badge, Button, Callout, Choices, Select, useSize } from "../kit";
import { useTheme } from "../kit/theme/theme";
import { openInLab } from "./actions";
import { Command } from "./Command";
import { Drawn } from "./Figures";
import styles from "./sweep.module.css";

/** Under this width, in rem, the two panels stand one above the other. */
const SIDE_BY_SIDE = 36;

function OneMap({ map }: { map: RecordedMap }): ReactElement {
  const theme = useTheme();
  const [ref, { width, rem }] = useSize();
  const columns = width / rem < SIDE_BY_SIDE ? 1 : 2;
  const plan = useMemo(() => planOfMap(map), [map]);
  const svg = useMemo(() => drawRecordedMap(map, { columns, theme }), [map, columns, theme]);
  // The same choice as a click on a tile, for those without a pointer.
  const [values, setValues] = useState(plan.arms[0].values.map(String));
  const [seed, setSeed] = useState(0);
  const arm = plan.arms.findIndex((each) => each.values.join() === values.join());
  const run = runsOfArm(plan, arm)[seed];
  const { outcome, success } = map.runs[run.index];
  return (
    <div ref={ref} className={`stack ${styles.figures}`}>
      <Drawn {...{ svg, plan }} />
      <div className="row" role="group" aria-label="Open a run">
        {plan.sweep.axes.map((axis, place) => (
          <Select
            showLabel
            key={axis.path}
            label={axisTitle(axis)}
            value={values[place]}
            options={axis.values.map((value) => ({ value: String(value), label: valueLabel(value) }))}
            onValueChange={(value) => setValues(values.with(place, value))}
          />
        ))}
        <Select
          showLabel
          label="Seed"
          value={String(seed)}
          options={seedList(plan.sweep).map((each, place) => ({ value: String(place), label: each }))}
          onValueChange={(value) => setSeed(Number(value))}
        />
        <Button icon={FlaskConical} onClick={() => openInLab(plan, run)}>
          Open in the lab
        </Button>
        <p className="small" role="status">
          Recorded as: {OUTCOMES[outcome].name}
          {success !== null && `, success ${success.toFixed(2)}`}
        </p>
      </div>
      <Command sweep={plan.sweep} />
    </div>
  );
}

async function fetchMaps(): Promise<RecordedMaps> {
  const response = await fetch(RECORDED_MAPS_FILE);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}

/** The recorded maps of collapse. Their data is fetched when this is first shown. */
export function CollapseMaps(): ReactElement {
  const [maps, setMaps] = useState<RecordedMaps>();
  const [failed, setFailed] = useState(false);
  const [chosen, setChosen] = useState<string>();
  useEffect(() => {
    if (!failed) fetchMaps().then(setMaps, () => setFailed(true));
  }, [failed]);
  if (failed) {
    return (
      <Callout mood="bad" actions={<Button onClick={() => setFailed(false)}>Try again</Button>}>
        The recorded maps could not be loaded.
      </Callout>
    );
  }
  if (!maps) return <p className="muted">Loading the recorded maps…</p>;
  const name = chosen ?? Object.keys(maps)[0];
  const options = Object.entries(maps).map(([value, { sweep }]) => ({
    value,
    label: sweep.axes.slice(0, 2).map(axisTitle).join(" × "),
  }));
  return (
    <div className="stack">
      <p>
        <Badge>Recorded</Badge> Does the collapse need the demo's exact settings? Each cell changes two of
        them, with and without the filter. Click a tile to train that run again in the lab.
      </p>
      <div className="row">
        <Choices label="Map" value={name} options={options} onValueChange={setChosen} />
      </div>
      <OneMap key={name} map={maps[name]} />
    </div>
  );
}
