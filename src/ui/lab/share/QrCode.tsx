import { useMemo, type CSSProperties, type ReactElement } from "react";
import { encode } from "uqr";
import { currentLink, useLab } from "../../state";
import { isLocal } from "../../state/links";
import styles from "./share.module.css";

/** The most bytes that any QR code holds. */
const CAPACITY = 2953;

function Code({ text }: { text: string }): ReactElement {
  const { size, path } = useMemo(() => {
    const { size, data } = encode(text, { ecc: "L", border: 3 });
    const squares = data.flatMap((row, y) => row.flatMap((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : [])));
    return { size, path: squares.join("") };
  }, [text]);
  // Black on white in both themes, which is what cameras expect.
  return (
    <svg
      className={styles.qrCode}
      viewBox={`0 0 ${size} ${size}`}
      style={{ "--modules": size } as CSSProperties}
      role="img"
      aria-label="QR code of the link"
      shapeRendering="crispEdges"
    >
      <rect width={size} height={size} fill="#fff" />
      <path d={path} fill="#000" />
    </svg>
  );
}

/** A QR code as wide as its container. Without `text` it follows the open experiment, and warns of localhost. */
export function QrCode({ text }: { text?: string }): ReactElement {
  useLab((state) => state.experiment);
  const link = text ?? currentLink();
  if (link.length > CAPACITY)
    return <p className="small muted">This link is too long for a QR code; copy it instead.</p>;
  return (
    <>
      <Code text={link} />
      {text === undefined && isLocal(link) && (
        <p className="small muted">
          This points at localhost, so other devices cannot open it. Set a public address under Share.
        </p>
      )}
    </>
  );
}
