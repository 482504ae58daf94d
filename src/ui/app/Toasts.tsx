import { useEffect, useState, type ReactElement } from "react";
import { Callout } from "../kit";
import { lab, useLab, type Message } from "../state";
import styles from "./app.module.css";

/** Time to notice a message, and then to read each letter of it. */
const READING_MS = { start: 3000, letter: 55 };

/** An error stays until it is dismissed. Other messages leave by themselves, unless they are being read. */
function Toast({ id, tone, text }: Message): ReactElement {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (tone === "error" || held) return;
    const timer = setTimeout(() => lab.dismiss(id), READING_MS.start + READING_MS.letter * text.length);
    return () => clearTimeout(timer);
  }, [id, tone, text, held]);
  return (
    <div onPointerEnter={() => setHeld(true)} onPointerLeave={() => setHeld(false)}>
      <Callout mood={tone === "error" ? "bad" : "neutral"} onDismiss={() => lab.dismiss(id)}>
        {text}
      </Callout>
    </div>
  );
}

export function Toasts(): ReactElement {
  const messages = useLab((state) => state.messages);

  return (
    <section className={styles.toasts} aria-label="Messages" aria-live="polite">
      {messages.map((message) => (
        <Toast key={message.id} {...message} />
      ))}
    </section>
  );
}
