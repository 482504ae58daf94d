import { Check, Copy } from "lucide-react";
import { useId, useState, type ReactElement } from "react";
import { dataSettingsOf } from "../../../config/environment";
import { InputError } from "../../../config/errors";
import { CONTROLS, MAX_QUESTION_LENGTH, MAX_QUESTIONS, type Control } from "../../../formats/experiment";
import { MAX_LINK_LENGTH } from "../../../formats/link";
import { Button, Callout, Dialog, Switch, TextField, type DialogProps } from "../../kit";
import { currentLink, useLab } from "../../state";
import { pluginsOf } from "../../state/experiments";
import { isLocal, publicAddress, setPublicAddress } from "../../state/links";
import { useLinkOptions } from "./options";
import { QrCode } from "./QrCode";
import styles from "./share.module.css";

function questionsOf(typed: string): { questions: string[]; error?: string } {
  const questions = typed.split("\n").flatMap((line) => line.trim() || []);
  const long = questions.findIndex(({ length }) => length > MAX_QUESTION_LENGTH);
  if (long >= 0)
    return { questions, error: `Question ${long + 1} is longer than ${MAX_QUESTION_LENGTH} characters.` };
  if (questions.length > MAX_QUESTIONS)
    return { questions, error: `A link holds at most ${MAX_QUESTIONS} questions.` };
  return { questions };
}

function LinkBox({ link }: { link: string }): ReactElement {
  const id = useId();
  const [copied, setCopied] = useState<{ link: string; worked: boolean }>();
  const worked = copied?.link === link ? copied.worked : undefined;

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(link);
      setCopied({ link, worked: true });
    } catch {
      document.getElementById(id)?.querySelector("textarea")?.select();
      setCopied({ link, worked: false });
    }
  }

  return (
    <div className="stack" id={id}>
      <TextField
        label="Link"
        rows={2}
        mono
        readOnly
        value={link}
        onFocus={(event) => event.target.select()}
        error={
          worked === false ? "The browser would not copy it. It is selected: copy it from here." : undefined
        }
      />
      <div className="row" aria-live="polite">
        <Button variant="primary" icon={worked ? Check : Copy} onClick={() => void copy()}>
          {worked ? "Copied" : "Copy link"}
        </Button>
      </div>
    </div>
  );
}

/** The options shape the link alone, so that a teacher who locks a control for the class keeps it. */
function ShareForm(): ReactElement {
  const experiment = useLab((state) => state.experiment);
  const running = useLab((state) => state.backend?.name);
  const [address, setAddress] = useState<{ typed: string; error?: string }>({ typed: publicAddress() });
  const [{ pinned, locked, typed }, enter] = useLinkOptions(experiment);

  function changeAddress(text: string): void {
    try {
      setPublicAddress(text);
      setAddress({ typed: text });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      setAddress({ typed: text, error: error.message });
    }
  }

  const { questions, error } = questionsOf(typed);
  const backend = pinned ? (running ?? experiment.backend) : "auto";
  const link = currentLink({ backend, locked, questions });
  const data = dataSettingsOf(experiment.config);
  const files = pluginsOf(experiment).map(({ file }) => file);
  const obstacle =
    link.length > MAX_LINK_LENGTH
      ? "This experiment has too many changes for a link. Export its run file instead."
      : (error ?? address.error) && "The link comes back once the marked entry is corrected.";

  return (
    <div className={styles.share}>
      <div className="stack">
        {obstacle ? (
          <Callout mood="warn">{obstacle}</Callout>
        ) : (
          <>
            <LinkBox link={link} />
            <QrCode text={link} />
          </>
        )}
      </div>
      <div className="stack">
        {files.length > 0 && (
          <Callout mood="warn">
            A link carries no code. Whoever opens this one needs {files.join(" and ")} too, and a lab started
            with <code>collapse-lab serve --plugin</code>.
          </Callout>
        )}
        {data && (
          <Callout>
            A link names {data["data.file"]} and carries none of its rows. Whoever opens this one needs that
            file too.
          </Callout>
        )}
        {isLocal(link) && files.length === 0 && (
          <Callout mood="warn">
            This link points at localhost, so it opens only on this computer. For others, enter the address of
            a hosted copy of the lab.
          </Callout>
        )}
        <TextField
          label="Public address"
          inputMode="url"
          spellCheck={false}
          value={address.typed}
          onValueChange={changeAddress}
          error={address.error}
          hint="Where the lab is hosted. This browser remembers it; leave it empty for the default."
        />
        <Switch
          label="Pin the backend, so that everyone gets the same curves"
          checked={pinned}
          onCheckedChange={(on) => enter({ pinned: on })}
        />
        <fieldset className={styles.locks}>
          <legend className="field-label">Lock for whoever opens the link</legend>
          {(Object.keys(CONTROLS) as Control[]).map((control) => (
            <Switch
              key={control}
              label={CONTROLS[control]}
              checked={locked.includes(control)}
              onCheckedChange={(on) =>
                enter({ locked: on ? [...locked, control] : locked.filter((other) => other !== control) })
              }
            />
          ))}
        </fieldset>
        <TextField
          label="Your own questions"
          rows={5}
          value={typed}
          onValueChange={(text) => enter({ typed: text })}
          error={error}
          hint="One on each line. Students answer them on the page, and the answers go into their report."
        />
      </div>
    </div>
  );
}

export function ShareDialog(props: DialogProps): ReactElement {
  const then = useLab(({ recorded }) =>
    recorded ? "sees the same recorded run" : "trains them again, live",
  );
  return (
    <Dialog
      {...props}
      title="Share this experiment"
      size="large"
      description={`The link holds the settings, seeds, arms and every change. Whoever opens it ${then}.`}
    >
      <ShareForm />
    </Dialog>
  );
}
