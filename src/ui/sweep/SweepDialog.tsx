import type { ReactElement } from "react";
import { Dialog, type DialogProps } from "../kit";

export function SweepDialog(props: DialogProps): ReactElement {
  return (
    <Dialog {...props} title="Sweep">
      Not built yet.
    </Dialog>
  );
}
