import type { ReactElement } from "react";
import { Dialog, type DialogProps } from "../kit";

export function LogsDialog(props: DialogProps): ReactElement {
  return (
    <Dialog {...props} title="Diagnose a log">
      Not built yet.
    </Dialog>
  );
}
