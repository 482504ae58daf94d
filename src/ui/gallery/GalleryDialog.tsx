import type { ReactElement } from "react";
import { Dialog, type DialogProps } from "../kit";

export function GalleryDialog(props: DialogProps): ReactElement {
  return (
    <Dialog {...props} title="Reproduce the papers">
      Not built yet.
    </Dialog>
  );
}
