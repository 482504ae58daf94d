import { lazy, Suspense, useEffect, type ReactElement } from "react";
import { Button, Popover } from "../kit";
import { useRemedy } from "../state";
import { BackendBadge } from "../lab/controls/BackendBadge";
import { focusPlay } from "../lab/controls/Transport";
import { setPresenting, useScreen } from "../state/screen";
import styles from "./app.module.css";

const QrCode = lazy(async () => ({ default: (await import("../lab/share/QrCode")).QrCode }));

/** What the room needs beside the run: the link as a QR code, and the lecturer's keys. */
export function Presenter(): ReactElement {
  const { label } = useRemedy();
  const unnamed = useScreen((state) => state.unnamed);
  // Space presses whichever button has the focus.
  useEffect(focusPlay, []);
  return (
    <aside className={`panel ${styles.presenter}`} aria-label="For the room">
      <h1>Collapse Lab</h1>
      <BackendBadge />
      <Suspense>
        <Popover
          label="QR code"
          side="left"
          trigger={
            <button className={styles.presenterCode}>
              <QrCode />
            </button>
          }
        >
          <div className={styles.largeCode}>
            <QrCode />
          </div>
        </Popover>
      </Suspense>
      <dl>
        {[["Space", "Play"], ["N", "Step"], ...(unnamed ? [] : [["F", label]])].map(([key, does]) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
      <Button size="small" onClick={() => setPresenting(false)}>
        Stop presenting
      </Button>
    </aside>
  );
}
