import { ArrowLeft } from "lucide-react";
import { useEffect, useMemo, useRef, useState, type ReactElement } from "react";
import { CLAIMS } from "../../../claims";
import { queryOf, variantOf } from "../../analysis/papers/changes";
import { Button, Callout, Choices, Dialog, type DialogProps } from "../kit";
import { CollapseMaps } from "../experiments/CollapseMaps";
import { ChangesForm } from "./ChangesForm";
import { ClaimPage } from "./ClaimPage";
import { Downloads } from "./Downloads";
import { MAP_PAGE, showInAddress } from "./link";
import { Overview } from "./Overview";
import { RunHere } from "./RunHere";
import { loadRecorded, useGallery } from "./store";
import { checkedVariant, NO_CHANGES, useTypedChanges } from "./typed";
import styles from "./gallery.module.css";

const SOURCES = [
  { value: "recorded", label: "Recorded" },
  { value: "live", label: "Live" },
] as const;

export function GalleryDialog(props: DialogProps): ReactElement {
  const recorded = useGallery((state) => state.recorded);
  const problem = useGallery((state) => state.problem);
  const claim = useGallery((state) => CLAIMS.find(({ id }) => id === state.shown));
  const shown = useGallery((state) => state.shown);
  const page = claim || shown === MAP_PAGE ? shown : undefined;
  const typed = useTypedChanges((all) => claim && all[claim.id]) ?? NO_CHANGES;
  const checked = useMemo(() => claim && checkedVariant(claim, typed), [claim, typed]);
  const asRecorded = useMemo(() => claim && variantOf(claim, NO_CHANGES), [claim]);
  const live = useGallery((state) => claim && state.live[claim.id]);
  const [source, setSource] = useState<"recorded" | "live">("live");
  // The recorded figure stays until a live run has something to put in its place.
  const watched = source === "live" && live?.hasCurves ? live : undefined;
  const results = claim && (watched?.results ?? recorded?.[claim.id]);
  const variant = watched?.variant ?? asRecorded;
  const wanted = checked?.variant;
  const untrained =
    wanted && wanted.words.length > 0 && wanted.words.join() !== live?.variant.words.join() && !watched;
  useEffect(() => void loadRecorded(), []);
  // Only what would run goes in the address, and not each keystroke.
  const query = page && queryOf(page, wanted?.changes);
  useEffect(() => {
    showInAddress(query);
    return () => showInAddress();
  }, [query]);

  // A claim opens at its top, and the way back leads to its card.
  const content = useRef<HTMLDivElement>(null);
  const left = useRef<string>(undefined);
  useEffect(() => {
    const body = content.current?.parentElement;
    if (page) {
      body?.scrollTo(0, 0);
      body?.closest<HTMLElement>("[role=dialog]")?.focus();
    } else body?.querySelector<HTMLElement>(`[data-claim="${left.current}"]`)?.focus();
    left.current = page;
  }, [page]);

  const toolbar = page && (
    <>
      <Button variant="quiet" icon={ArrowLeft} onClick={() => useGallery.setState({ shown: undefined })}>
        All claims
      </Button>
      <div className={`row ${styles.tools}`}>
        {live?.hasCurves && (
          <Choices<typeof source>
            label="Results"
            value={source}
            options={SOURCES}
            onValueChange={setSource}
          />
        )}
        {variant && results && <Downloads {...{ variant, results }} />}
      </div>
    </>
  );
  return (
    <Dialog
      {...props}
      size="full"
      title="Reproduce the papers"
      description={
        !page &&
        `${CLAIMS.length} claims from four papers, tried on small policies. Each test was fixed before it was run, and each verdict is computed.`
      }
      toolbar={toolbar}
      footer={claim && <RunHere id={claim.id} variant={wanted} onStart={() => setSource("live")} />}
    >
      <div ref={content} className={`stack ${styles.gallery}`}>
        {problem && (
          <Callout mood="bad" actions={<Button onClick={() => void loadRecorded()}>Try again</Button>}>
            The recorded results could not be loaded. {problem}
          </Callout>
        )}
        {shown !== page && (
          <Callout mood="warn">This link names a claim that this version does not have.</Callout>
        )}
        {live?.problem && <Callout mood="bad">{live.problem}</Callout>}
        {!recorded && !problem && <p className="muted">Loading the recorded results…</p>}
        {untrained && (
          <Callout>
            This is the recorded claim. The variant with {wanted.words.join(", ")} has not been trained here.
          </Callout>
        )}
        {claim && checked && variant && results && (
          <ClaimPage
            key={claim.id}
            {...{ variant, results }}
            whole={!watched || watched.status === "finished"}
          >
            <ChangesForm {...{ claim, typed, checked }} />
          </ClaimPage>
        )}
        {page === MAP_PAGE && (
          <>
            <h3 className={styles.claimTitle}>A map of collapse</h3>
            <CollapseMaps />
          </>
        )}
        {!page && recorded && <Overview recorded={recorded} />}
      </div>
    </Dialog>
  );
}
