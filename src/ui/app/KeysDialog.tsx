import type { ReactElement } from "react";
import { Dialog, Switch, type DialogProps } from "../kit";
import { SHORTCUTS, useKeys } from "./shortcuts";
import styles from "./keys.module.css";

export function KeysDialog(props: DialogProps): ReactElement {
  const enabled = useKeys((state) => state.enabled);
  return (
    <Dialog
      {...props}
      title="Keyboard shortcuts"
      description="Tab reaches every control. These keys are quicker."
      size="small"
      footer={
        <Switch
          label="Use these shortcuts"
          checked={enabled}
          onCheckedChange={(on) => useKeys.setState({ enabled: on })}
        />
      }
    >
      <table className="table">
        <tbody>
          {SHORTCUTS.map(({ shown, does }) => (
            <tr key={does}>
              <th scope="row" className={styles.keys}>
                {shown.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </th>
              <td>{does}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}
