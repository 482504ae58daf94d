import { useState, type ReactElement } from "react";
import { Dialog, SearchField, type DialogProps } from "../kit";
import { matches } from "../kit/search";
import { SECTIONS } from "../kit/glossary";
import styles from "./learn.module.css";

export function GlossaryDialog(props: DialogProps): ReactElement {
  const [query, setQuery] = useState("");
  const found = SECTIONS.map(({ title, entries }) => ({
    title,
    entries: entries.filter(({ name, meaning, detail }) => matches(query, [name, meaning, detail])),
  })).filter(({ entries }) => entries.length > 0);
  return (
    <Dialog
      {...props}
      title="Glossary"
      description="A word with a dotted line under it opens its entry in place."
      size="full"
      toolbar={<SearchField label="Find a term" value={query} onValueChange={setQuery} />}
    >
      {found.map(({ title, entries }) => (
        <section key={title} className={styles.glossary}>
          <h3 className="eyebrow">{title}</h3>
          <dl>
            {entries.map(({ name, meaning, detail }) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{meaning}</dd>
                {detail && <dd className="muted">{detail}</dd>}
              </div>
            ))}
          </dl>
        </section>
      ))}
      {found.length === 0 && (
        <p className="muted" role="status">
          No term matches “{query}”.
        </p>
      )}
    </Dialog>
  );
}
