import { RefreshCw, RotateCcw } from "lucide-react";
import { useCallback, useRef, useState, type ReactElement } from "react";
import type { Config } from "../../../config";
import { registryOf } from "../../../config/registry";
import { isInspectable } from "../../../messages/views";
import { formatStep } from "../../kit/format";
import { Picture } from "../drawing";
import { Button, Choices, Dialog, Pager, type DialogProps, type Option } from "../../kit";
import { lab, useConfig, useEnvironment, useLab, useLocked } from "../../state";
import { Waiting } from "../panels/Waiting";
import { ArmChoice } from "../controls/ArmChoice";
import { useNoun } from "../../state/selected";
import { ContextTokens, type Focus } from "./ContextTokens";
import { useAsked } from "./useAsked";
import styles from "./context.module.css";

interface Reader extends Option {
  readonly settings: Pick<Config, "policy" | "context.mode">;
}

/** Each quick policy, in each mode of context that it can read. */
function readersOf(config: Config): Reader[] {
  return [...registryOf(config).policies.values()].flatMap(({ name, title, can }) => {
    const labels = can.readEarlierTurns
      ? {
          current: `${title}: this turn`,
          "last-k": `Last ${config["context.turns"]} turns`,
          transcript: "Whole transcript",
        }
      : { current: title };
    return Object.entries(can.replay ? labels : {}).map(([mode, label]) => ({
      value: `${name} ${mode}`,
      label,
      settings: { policy: name, "context.mode": mode as Config["context.mode"] },
    }));
  });
}

/** A run that has trained is replaced only on request. */
function ReaderChoice(): ReactElement {
  const config = useConfig();
  const trained = useLab((state) => state.head > 0);
  const [readers, current] = [readersOf(config), `${config.policy} ${config["context.mode"]}`];
  const [wanted, setWanted] = useState<string>();
  const choices = useRef<HTMLDivElement>(null);
  const startWith = (reader: string): void => {
    lab.set(readers.find(({ value }) => value === reader)!.settings);
    setWanted(undefined);
  };
  const confirm = (reader: string): void => {
    choices.current?.querySelector<HTMLElement>("[aria-checked=true]")?.focus();
    startWith(reader);
  };
  return (
    <div className="row" ref={choices}>
      <Choices
        label="Policy and context"
        disabled={useLocked("task")}
        value={wanted ?? current}
        options={readers}
        onValueChange={trained ? setWanted : startWith}
      />
      {wanted && wanted !== current && (
        <>
          <Button variant="primary" icon={RotateCcw} onClick={() => confirm(wanted)}>
            Start again with this
          </Button>
          <span className="small muted" role="status">
            Below is still the run so far.
          </span>
        </>
      )}
    </div>
  );
}

/** It holds on to the step that it was opened on, while training goes on. */
function Episodes({ armId, onUpdate }: { armId: number; onUpdate(): void }): ReactElement {
  const [env, noun] = [useEnvironment(), useNoun()];
  const policy = useAsked(useCallback(() => lab.view("policy", armId), [armId]));
  const [problem, setProblem] = useState(0);
  const [wantedTurn, setTurn] = useState(Infinity);
  const [focus, onFocus] = useState<Focus>({ place: 1, layer: "all", head: "all" });
  const turns = policy?.groups[problem].episodes.find(isInspectable)?.turns ?? [];
  const index = Math.min(wantedTurn, turns.length - 1);
  const [turn, step] = [turns.at(index), policy?.step];
  const view = useAsked(
    useCallback(async () => turn && lab.context(armId, turn.handle, step), [armId, turn, step]),
  );
  if (!policy || !turn) return <Waiting />;
  const count = policy.groups.length;
  return (
    <div className="stack">
      <div className={`row ${styles.readingBar}`} data-repeats>
        <Picture env={env} state={turn.state} />
        <Pager noun={noun} onTurn={(by) => setProblem((problem + by + count) % count)}>
          {problem + 1} of {count}
        </Pager>
        <Choices
          label="Turn"
          value={String(index)}
          options={turns.map((_, n) => ({ value: String(n), label: `Turn ${n + 1}` }))}
          onValueChange={(n) => setTurn(Number(n))}
        />
        <span className="muted pushed">At step {formatStep(policy.step)}</span>
        <Button size="small" icon={RefreshCw} onClick={onUpdate}>
          Update
        </Button>
      </div>
      {view && <ContextTokens view={view} turn={index} {...{ focus, onFocus }} />}
    </div>
  );
}

export function ContextDialog(props: DialogProps): ReactElement {
  const armId = useLab((state) => state.selected);
  const runId = useLab((state) => state.runId);
  const [updates, setUpdates] = useState(0);
  return (
    <Dialog
      {...props}
      size="full"
      title="What it reads"
      description="The tokens behind one reply. Another policy or context needs a new run."
      toolbar={
        <div className={`row ${styles.readingBar}`}>
          <ReaderChoice />
          <span className="pushed">
            <ArmChoice />
          </span>
        </div>
      }
    >
      <Episodes key={`${runId} ${armId} ${updates}`} armId={armId} onUpdate={() => setUpdates(updates + 1)} />
    </Dialog>
  );
}
