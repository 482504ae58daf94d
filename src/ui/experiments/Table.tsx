import type { ReactElement, ReactNode } from "react";
import styles from "./sweep.module.css";

interface TableProps {
  label: string;
  header: readonly string[];
  /** The first cell of each names it. */
  rows: readonly (readonly ReactNode[])[];
  className?: string;
}

/** It scrolls sideways where it does not fit. */
export function Table({ label, header, rows, className = "" }: TableProps): ReactElement {
  return (
    <div className={styles.table} role="region" aria-label={label} tabIndex={0}>
      <table className={`table ${className}`} aria-label={label}>
        <thead>
          <tr>
            {header.map((name, column) => (
              <th key={column} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{name}</th>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
