import type { ReactElement, ReactNode } from "react";

interface TableProps {
  label: string;
  header: readonly string[];
  /** The first cell of each names it. */
  rows: readonly (readonly ReactNode[])[];
  /** Whether its cells are sentences, which may wrap. */
  wordy?: boolean;
  className?: string;
}

/** It scrolls sideways where it does not fit. */
export function Table({ label, header, rows, wordy = false, className = "" }: TableProps): ReactElement {
  return (
    <div className="table-frame" data-wordy={wordy} role="region" aria-label={label} tabIndex={0}>
      <table className={`table ${className}`} aria-label={label}>
        <thead>
          <tr>
            {header.map((name, column) =>
              name ? (
                <th key={column} scope="col">
                  {name}
                </th>
              ) : (
                <td key={column} />
              ),
            )}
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
