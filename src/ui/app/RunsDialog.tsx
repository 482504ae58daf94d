import type { ReactElement } from "react";
import { Dialog, Tabs, type DialogProps } from "../kit";
import { Exports } from "../lab/share/Exports";
import { SavedRuns } from "./SavedRuns";

export function RunsDialog(props: DialogProps): ReactElement {
  const tabs = [
    {
      value: "saved",
      label: "Saved runs",
      content: <SavedRuns onOpened={() => props.onOpenChange(false)} />,
    },
    { value: "export", label: "Export", content: <Exports /> },
  ];
  return (
    <Dialog
      {...props}
      title="Runs and files"
      description="Runs stay in this browser. Nothing is sent anywhere."
    >
      <Tabs label="Runs and files" tabs={tabs} />
    </Dialog>
  );
}
