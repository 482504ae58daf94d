import { FolderOpen, Search, Trash2 } from "lucide-react";
import { useRef, useState, type ReactElement } from "react";
import { OFFERED_MODELS, offeredModel, sizeOf } from "../../../hub/catalogue";
import { sizeInWords } from "../../../hub/folder";
import { Button, Choices, TextField } from "../../kit";
import { copyFolder, downloadModel, removeModel, useModels, type KnownModel } from "./models";
import styles from "./language.module.css";

/** What is known of a model, whether any of it has arrived or not. */
export function modelNamed(name: string, kept: readonly KnownModel[] = []): KnownModel | undefined {
  const [found, offered] = [kept.find((model) => model.name === name), offeredModel(name)];
  if (!offered) return found;
  return {
    name,
    keptBytes: 0,
    totalBytes: sizeOf(offered),
    complete: false,
    ...found,
    memoryBytes: offered.memoryBytes,
  };
}

function describe(name: string, model?: KnownModel): string {
  if (!model)
    return name.startsWith(".")
      ? "It is not in this browser. Choose its folder."
      : "Its size is not known yet.";
  const { keptBytes, totalBytes, complete, memoryBytes } = model;
  const size = complete
    ? `Kept in this browser (${sizeInWords(totalBytes)}).`
    : `A download of ${sizeInWords(totalBytes)}${keptBytes > 0 ? `, of which ${sizeInWords(keptBytes)} have arrived` : ""}.`;
  return memoryBytes ? `${size} Each arm takes about ${sizeInWords(memoryBytes)} of memory.` : size;
}

interface ChoiceProps {
  value: string;
  disabled: boolean;
  onValueChange(name: string): void;
}

export function ModelChoice({ value, disabled, onValueChange }: ChoiceProps): ReactElement {
  const { kept = [], transfer } = useModels();
  const [typed, setTyped] = useState("");
  const picker = useRef<HTMLInputElement>(null);
  const busy = transfer !== undefined;
  const names = new Set([...OFFERED_MODELS, ...kept].map(({ name }) => name)).add(value);

  async function lookUp(): Promise<void> {
    if (await downloadModel(typed.trim(), true)) onValueChange(typed.trim());
  }

  async function takeFolder(input: HTMLInputElement): Promise<void> {
    const files = [...(input.files ?? [])];
    input.value = "";
    const name = await copyFolder(files);
    if (name) onValueChange(name);
  }

  return (
    <div className="stack">
      <Choices
        label="Model"
        layout="list"
        disabled={disabled || busy}
        {...{ value, onValueChange }}
        options={[...names].map((name) => ({
          value: name,
          label: offeredModel(name)?.title ?? name,
          description: describe(name, modelNamed(name, kept)),
        }))}
      />
      <div className={`row ${styles.modelOthers}`}>
        <TextField
          hideLabel
          label="Another model on Hugging Face"
          placeholder="Another: owner/model"
          disabled={disabled}
          value={typed}
          onValueChange={setTyped}
        />
        <Button icon={Search} disabled={busy || !typed.trim()} onClick={() => void lookUp()}>
          Look it up
        </Button>
        <Button icon={FolderOpen} disabled={busy || disabled} onClick={() => picker.current?.click()}>
          Choose a folder
        </Button>
        <input
          ref={picker}
          type="file"
          hidden
          {...{ webkitdirectory: "" }}
          onChange={({ target }) => void takeFolder(target)}
        />
        {kept.some(({ name }) => name === value) && (
          <Button variant="quiet" icon={Trash2} disabled={busy} onClick={() => void removeModel(value)}>
            Remove from this browser
          </Button>
        )}
      </div>
    </div>
  );
}
