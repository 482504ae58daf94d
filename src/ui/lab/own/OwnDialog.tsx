import { FileUp, Play } from "lucide-react";
import { useDeferredValue, useMemo, useState, type ReactElement, type ReactNode } from "react";
import { readPayoffs } from "../../../../envs/bandit/typed";
import { readLevels } from "../../../../envs/sokoban/pasted";
import LEVELS from "../../../../examples/levels.xsb?raw";
import ARMS from "../../../../examples/payoffs.csv?raw";
import type { Config, Path } from "../../../config";
import { policyOf } from "../../../config/environment";
import { armSettings, levelSettings, MAX_TEXT_LENGTH } from "../../../config/ownTasks";
import { Button, Callout, Dialog, FileButton, Tabs, TextField, type DialogProps } from "../../kit";
import { useLab } from "../../state";
import { offerData, tryOn } from "./dataActions";
import { DataForm } from "./DataForm";
import { reading, textOf, trainOn, useDrafts, useTab, type Kind, type Tab } from "./drafts";
import { ArmsPreview, LevelsPreview } from "./Previews";
import { useDataTask } from "./useDataTask";
import { useDroppedFile } from "./useDroppedFile";
import styles from "./own.module.css";

interface Reading {
  readonly preview: ReactNode;
  /** Absent if nothing can be trained on. */
  readonly settings?: Partial<Config>;
}

interface TaskForm {
  readonly label: string;
  readonly hint: string;
  readonly example: string;
  /** The setting that holds the task. */
  readonly path: Path;
  read(text: string): Reading;
}

const FORMS: Record<Kind, TaskForm> = {
  levels: {
    label: "Levels",
    hint: "XSB (# @ $ .) or RAGEN's symbols (# P X O), with a blank line between levels. The policy plays one box in up to 6 × 6, walls included.",
    example: LEVELS,
    path: "sokoban.levels",
    read(text) {
      const levels = readLevels(text);
      const settings = levels.stored ? levelSettings(levels.stored) : undefined;
      return { preview: <LevelsPreview {...levels} />, settings };
    },
  },
  arms: {
    label: "Arms",
    hint: "One arm a line: its name, what it pays, and the chance that it does (always, if left out). Rows copied from a spreadsheet work too.",
    example: ARMS,
    path: "bandit.arms",
    read(text) {
      const arms = readPayoffs(text);
      return { preview: <ArmsPreview {...arms} />, settings: armSettings(arms.stored) };
    },
  },
};

interface FormProps {
  kind: Kind;
  text: string;
  /** The open run's own levels or arms, if they are not those in the box. */
  running?: string;
  children: ReactNode;
}

function Form({ kind, text, running, children }: FormProps): ReactElement {
  const { label, hint, example } = FORMS[kind];
  const [refusal, setRefusal] = useState<string>();

  function write(typed: string): void {
    setRefusal(undefined);
    useDrafts.setState({ [kind]: typed });
  }

  async function open(file: File): Promise<void> {
    if (await offerData(file, file.name)) return;
    if (file.size > MAX_TEXT_LENGTH)
      return setRefusal(`${file.name} is larger than the limit of ${MAX_TEXT_LENGTH / 1e6} MB.`);
    file.text().then(write, () => setRefusal(`${file.name} cannot be read.`));
  }
  useDroppedFile(open);

  return (
    <div className={styles.form}>
      <div className="stack">
        <TextField
          {...{ label, hint }}
          mono
          rows={12}
          spellCheck={false}
          autoCapitalize="off"
          value={text}
          error={refusal}
          onValueChange={write}
        />
        <div className="row">
          <FileButton size="small" icon={FileUp} onFile={open}>
            Open a file
          </FileButton>
          {running && (
            <Button size="small" onClick={() => write(running)}>
              Use this run's {kind}
            </Button>
          )}
          {!text.trim() && (
            <Button size="small" onClick={() => write(example)}>
              Use an example
            </Button>
          )}
        </div>
      </div>
      <div className="stack">{children}</div>
    </div>
  );
}

function WithCode(): ReactElement {
  return (
    <div className={`stack ${styles.code}`}>
      <p>
        Any other task is one JavaScript file: its rules, its phrases and a noisy teacher. With the package
        installed, this puts it among the environments here:
      </p>
      <pre>collapse-lab serve --env ./my-env.js</pre>
      <p>
        The package's <code>docs/extending.md</code> builds one from nothing, and{" "}
        <code>examples/thermostat.js</code> is the result. Links and run files never carry code, so whoever
        opens yours needs the file too.
      </p>
      <p>
        Your own advantages, losses, filters, reward terms, metrics and controllers load the same way, and
        appear in All settings. Whenever you save the file, the page loads it again.
      </p>
      <pre>collapse-lab serve --plugin ./mine.js</pre>
    </div>
  );
}

function firstTab(config: Config): Tab {
  if (policyOf(config).pretrained) return "data";
  return config.env === "bandit" ? "arms" : "levels";
}

/** Prompts, levels and arms of the user's own, with a preview of what loads. */
export function OwnDialog(props: DialogProps): ReactElement {
  const config = useLab((state) => state.experiment.config);
  const tab = useTab((chosen) => chosen.tab ?? firstTab(config));
  const kind = tab === "code" || tab === "data" ? undefined : tab;
  const draft = useDataTask();
  const text = useDrafts((drafts) => (kind ? (drafts[kind] ?? textOf(kind, config)) : ""));
  const typed = useMemo(() => ({ kind, text }), [kind, text]);
  const settled = useDeferredValue(typed);
  const { result, error } = useMemo(
    () => (settled.kind ? reading(settled.text, FORMS[settled.kind].read) : {}),
    [settled],
  );
  const settings = settled === typed ? result?.settings : undefined;
  const path = kind && FORMS[kind].path;
  const running =
    kind && path && result?.settings?.[path] !== config[path] ? textOf(kind, config) : undefined;
  const form = kind && (
    <Form {...{ kind, text, running }}>
      {error && <Callout mood="bad">{error}</Callout>}
      {result?.preview}
      {!error && !result && (
        <p className={`${styles.empty} muted`}>Paste, type or drop a file. What loads will show here.</p>
      )}
    </Form>
  );
  return (
    <Dialog
      {...props}
      title="Your own task"
      description="Levels and arms travel in the link, so you can hand them to a class. A file of prompts stays on this device."
      size="full"
      footer={
        tab === "data" ? (
          <Button variant="primary" disabled={!draft.task} onClick={() => void tryOn(draft.task!.settings)}>
            See what the model answers
          </Button>
        ) : (
          kind && (
            <Button
              variant="primary"
              icon={Play}
              disabled={!settings}
              onClick={() => settings && trainOn(settings)}
            >
              Train on these {kind}
            </Button>
          )
        )
      }
    >
      <Tabs<Tab>
        label="Kind of task"
        value={tab}
        onValueChange={(tab) => useTab.setState({ tab })}
        tabs={[
          { value: "data", label: "Prompts and answers", content: <DataForm {...draft} /> },
          { value: "levels", label: "Sokoban levels", content: form },
          { value: "arms", label: "Bandit arms", content: form },
          { value: "code", label: "With code", content: <WithCode /> },
        ]}
      />
    </Dialog>
  );
}
