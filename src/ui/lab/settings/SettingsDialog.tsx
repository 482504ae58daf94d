import { useMemo, useState, type ReactElement } from "react";
import type { Path } from "../../../config";
import { tried } from "../../../config/errors";
import { MAX_SEEDS } from "../../../formats/experiment";
import { MAX_SEED } from "../../../config/run";
import { parseWhole } from "../../../config/values";
import { settingOf, valueOf } from "../../../config/registry";
import { Dialog, DraftField, SearchField, Switch, type DialogProps } from "../../kit";
import { lab, useConfig, useLab, useLocked } from "../../state";
import { ArmChoice } from "../controls/ArmChoice";
import { useSelectedArm } from "../../state/selected";
import { matches } from "../../kit/search";
import { listedSections } from "./sections";
import { Row, SettingRow } from "./SettingRow";
import { usualConfig } from "./usual";
import styles from "./settings.module.css";

const CHANCE = [
  {
    field: "seed",
    label: "Seed",
    help: "Decides every draw of chance. The same seed and settings give the same run.",
    range: [0, MAX_SEED],
    set: lab.setSeed,
  },
  {
    field: "seeds",
    label: "Number of seeds",
    help: "Trains each arm this many times. Charts then show the mean, in a band from the lowest seed to the highest.",
    range: [1, MAX_SEEDS],
    set: lab.setSeeds,
  },
] as const;

function ChanceRow({ field, label, help, range: [min, max], set }: (typeof CHANCE)[number]): ReactElement {
  const value = useLab((state) => state.experiment[field]);
  const disabled = useLocked("settings");
  const apply = (text: string): string | undefined =>
    tried(() => set(parseWhole(label, text, min, max))).refusal;
  return (
    <Row {...{ label, help }} restarts facts={`a whole number from ${min} to ${max.toLocaleString("en")}`}>
      <DraftField hideLabel {...{ label, value, disabled }} onCommit={apply} />
    </Row>
  );
}

export function SettingsDialog(props: DialogProps): ReactElement {
  const config = useConfig();
  const experiment = useLab((state) => state.experiment);
  const ramped = useSelectedArm().changes.flatMap(({ path, ramp }) => (ramp ? path : []));
  const usual = useMemo(() => usualConfig(experiment), [experiment]);
  const [query, setQuery] = useState("");
  const [onlyChanged, setOnlyChanged] = useState(false);

  const isShown = (path: Path, title: string): boolean => {
    const { label, help, upstream } = settingOf(config, path);
    return (
      matches(query, [title, path, label, help, upstream]) &&
      (!onlyChanged || valueOf(config, path) !== valueOf(usual, path) || ramped.includes(path))
    );
  };
  const sections = [
    {
      title: "Chance",
      rows: CHANCE.filter(
        ({ field, label, help }) =>
          !(onlyChanged && experiment[field] === 1) && matches(query, [label, help]),
      ).map((row) => <ChanceRow key={row.field} {...row} />),
    },
    ...listedSections(config, query !== "" || onlyChanged).map(({ title, paths }) => ({
      title,
      rows: paths
        .filter((path) => isShown(path, title))
        .map((path) => <SettingRow key={path} {...{ path, config, usual }} />),
    })),
  ].filter(({ rows }) => rows.length > 0);

  return (
    <Dialog
      {...props}
      title="All settings"
      description="A change acts on the selected arm from its next step, unless it says that it restarts the run."
      size="full"
      toolbar={
        <>
          <SearchField
            label="Search settings"
            placeholder="Search by name, path or RAGEN's name"
            value={query}
            onValueChange={setQuery}
          />
          <Switch label="Only those changed" checked={onlyChanged} onCheckedChange={setOnlyChanged} />
          <ArmChoice />
        </>
      }
    >
      <div className={styles.settings}>
        <nav aria-label="Sections">
          {sections.map(({ title }) => (
            <button
              key={title}
              className="menu-item"
              onClick={() => document.getElementById(`settings-${title}`)?.scrollIntoView()}
            >
              {title}
            </button>
          ))}
        </nav>
        <div>
          {sections.map(({ title, rows }) => (
            <section key={title} id={`settings-${title}`}>
              <h3 className="eyebrow">{title}</h3>
              {rows}
            </section>
          ))}
          {sections.length === 0 && (
            <p className="muted">
              {query ? `No setting matches “${query}”.` : "Every setting is the preset's own."}
            </p>
          )}
        </div>
      </div>
    </Dialog>
  );
}
