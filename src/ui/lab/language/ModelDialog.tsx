import { Download, Play, Search, X } from "lucide-react";
import { useEffect, type ReactElement } from "react";
import { sizeInWords } from "../../../hub/folder";
import { configure, type Config } from "../../../config";
import { briefingOf, dataSettingsOf } from "../../../config/environment";
import { SHARED_SETTINGS } from "../../../config/settings";
import { Bar, Button, Callout, Dialog, TextField, type DialogProps } from "../../kit";
import { lab, useAbilities, useLab, useLocked } from "../../state";
import { closeDialog, useScreen } from "../../state/screen";
import { ModelChoice, modelNamed } from "./ModelChoice";
import { cancelTransfer, downloadModel, readModels, useModels } from "./models";
import { preference } from "../../kit/preferences";
import styles from "./language.module.css";

const TEXTS = ["lm.instruction", "lm.examples"] as const;
type Edits = Partial<Pick<Config, "lm.model" | (typeof TEXTS)[number]>>;

/** What has been chosen and typed but not yet started, by environment. It is kept through Close and a reload. */
const useEdits = preference<Record<string, Edits | undefined>>("model-edits", {});

/** The texts that the model reads, where an empty setting stands for the environment's own. */
function textsOf(config: Config): Record<(typeof TEXTS)[number], string> {
  const { instruction, examples } = briefingOf({ ...config, "lm.instruction": "", "lm.examples": "" });
  return {
    "lm.instruction": config["lm.instruction"] || instruction,
    "lm.examples": config["lm.examples"] || examples,
  };
}

/** Chooses and gets the model, edits what it is told, and starts it. */
export function ModelDialog(props: DialogProps): ReactElement {
  const config = useLab((state) => state.experiment.config);
  const trained = useLab(({ head, recorded }) => head > 0 && !recorded);
  const recorded = useLab((state) => state.recorded);
  const can = useAbilities();
  const locked = useLocked("task");
  const stored = useEdits((all) => all[config.env]);
  const edits = (!locked && stored) || {};
  const { kept, transfer, problem } = useModels();
  useEffect(() => void readModels(), []);

  const usual = { ...textsOf(config), "lm.model": config["lm.model"] };
  const shown = { ...usual, ...edits };
  const changed = Object.fromEntries(
    Object.entries(edits).filter(([path, text]) => text !== usual[path as keyof Edits]),
  );
  const name = shown["lm.model"];
  const model = modelNamed(name, kept);
  const edit = (patch?: Edits): void =>
    void useEdits.setState({ [config.env]: patch && { ...edits, ...patch } });
  const refuse = (reason: string): void => useModels.setState({ problem: reason });

  async function start(): Promise<void> {
    // It is also reached from a small policy's settings.
    const overrides = { ...changed, ...(can.startUnasked && { policy: "language-model" }) };
    const { runId } = lab.store.getState();
    // A fault in the texts is found before the long wait.
    if (!lab.coordinator.attempt(() => configure(config, overrides), refuse)) return;
    if (!(await downloadModel(name))) return;
    if (useScreen.getState().dialog !== "model" || lab.store.getState().runId !== runId)
      return lab.say("The model has arrived, and is kept in this browser.");
    if (!lab.set(overrides, refuse)) return;
    edit();
    closeDialog();
    lab.admit();
    const { experiment, head } = lab.store.getState();
    // On the user's data, the base model's answers are worth a look first.
    if (!experiment.lesson && !dataSettingsOf(experiment.config) && head < 0) lab.play();
  }

  function action(): ReactElement {
    if (transfer)
      return (
        <Button icon={X} onClick={cancelTransfer}>
          Cancel
        </Button>
      );
    if (!model)
      return (
        <Button
          variant="primary"
          icon={Search}
          disabled={!kept || name.startsWith(".")}
          onClick={() => void downloadModel(name, true)}
        >
          Look up its size
        </Button>
      );
    const goesOn = trained && !can.startUnasked && Object.keys(changed).length === 0;
    const then = goesOn ? "go on" : trained ? "start again" : "start";
    const first = model.complete ? "" : `Download ${sizeInWords(model.totalBytes - model.keptBytes)} and `;
    return (
      <Button
        variant="primary"
        icon={model.complete ? Play : Download}
        disabled={!kept}
        onClick={() => void start()}
      >
        {first ? first + then : then[0].toUpperCase() + then.slice(1)}
      </Button>
    );
  }

  const footer = (
    <>
      {problem && <Callout mood="bad">{problem}</Callout>}
      <div className={`${styles.modelTransfer} small numeric`}>
        {transfer && transfer.totalBytes > 0 && (
          <>
            <Bar share={transfer.doneBytes / transfer.totalBytes} />
            {sizeInWords(transfer.doneBytes)} of {sizeInWords(transfer.totalBytes)}
          </>
        )}
      </div>
      {action()}
    </>
  );
  return (
    <Dialog
      {...props}
      title="Run a language model here"
      description="It is downloaded once from Hugging Face, and kept for offline use. A step takes seconds. What it writes is not filtered, and collapsed text can hold crude words."
      footer={footer}
    >
      <div className={`stack ${styles.model}`}>
        {recorded && (
          <Callout>
            The recorded run holds no weights, so it cannot be asked anything or trained further. Its arms
            train again here, from step 0.
          </Callout>
        )}
        <ModelChoice value={name} disabled={locked} onValueChange={(name) => edit({ "lm.model": name })} />
        {TEXTS.map((path) => (
          <TextField
            key={path}
            label={SHARED_SETTINGS[path].label}
            hint={SHARED_SETTINGS[path].help}
            rows={path === "lm.examples" ? 7 : 3}
            disabled={locked}
            value={shown[path]}
            onValueChange={(text) => edit({ [path]: text })}
          />
        ))}
      </div>
    </Dialog>
  );
}
