import { ArrowLeft } from "lucide-react";
import { useEffect, useRef, useState, type ReactElement } from "react";
import { CLAIMS } from "../../../claims";
import { Button, Callout, Choices, Dialog, type DialogProps } from "../kit";
import { ClaimPage, Downloads } from "./ClaimPage";
import "./gallery.css";
import { showInAddress } from "./link";
import { Overview } from "./Overview";
import { RunHere } from "./RunHere";
import { loadRecorded, useGallery } from "./store";

const SOURCES = [
  { value: "recorded", label: "Recorded" },
  { value: "live", label: "Live" },
] as const;

export function GalleryDialog(props: DialogProps): ReactElement {
  const recorded = useGallery((state) => state.recorded);
  const problem = useGallery((state) => state.problem);
  const claim = useGallery((state) => CLAIMS.find(({ id }) => id === state.shown));
  const unknown = useGallery((state) => !claim && state.shown !== undefined);
  const live = useGallery((state) => claim && state.live[claim.id]);
  const [source, setSource] = useState<"recorded" | "live">("live");
  // The recorded figure stays until a live run has something to put in its place.
  const watched = source === "live" && live?.hasCurves ? live : undefined;
  const results = claim && (watched?.results ?? recorded?.[claim.id]);
  useEffect(() => void loadRecorded(), []);
  useEffect(() => {
    showInAddress(claim?.id);
    return () => showInAddress(undefined);
  }, [claim]);

  // A claim opens at its top, and the way back leads to its card.
  const content = useRef<HTMLDivElement>(null);
  const left = useRef<string>(undefined);
  useEffect(() => {
    const body = content.current?.parentElement;
    if (claim) {
      body?.scrollTo(0, 0);
      body?.closest<HTMLElement>("[role=dialog]")?.focus();
    } else body?.querySelector<HTMLElement>(`[data-claim="${left.current}"]`)?.focus();
    left.current = claim?.id;
  }, [claim]);

  const toolbar = claim && results && (
    <>
      <Button variant="quiet" icon={ArrowLeft} onClick={() => useGallery.setState({ shown: undefined })}>
        All claims
      </Button>
      <div className="row gallery-tools">
        {live?.hasCurves && (
          <Choices<typeof source>
            label="Results"
            value={source}
            options={SOURCES}
            onValueChange={setSource}
          />
        )}
        <Downloads {...{ claim, results }} />
      </div>
    </>
  );
  return (
    <Dialog
      {...props}
      size="full"
      title="Reproduce the papers"
      description={
        !claim &&
        `${CLAIMS.length} claims from four papers, tried on a small policy. Each test was fixed before it was run, and each verdict is computed.`
      }
      toolbar={toolbar}
      footer={claim && <RunHere key={claim.id} claim={claim} onStart={() => setSource("live")} />}
    >
      <div ref={content} className="stack gallery">
        {problem && (
          <Callout mood="bad" actions={<Button onClick={() => void loadRecorded()}>Try again</Button>}>
            The recorded results could not be loaded. {problem}
          </Callout>
        )}
        {unknown && <Callout mood="warn">This link names a claim that this version does not have.</Callout>}
        {live?.problem && <Callout mood="bad">{live.problem}</Callout>}
        {!recorded && !problem && <p className="muted">Loading the recorded results…</p>}
        {claim && results && (
          <ClaimPage
            key={claim.id}
            {...{ claim, results }}
            whole={!watched || watched.status === "finished"}
          />
        )}
        {!claim && recorded && <Overview recorded={recorded} />}
      </div>
    </Dialog>
  );
}
