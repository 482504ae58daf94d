import { ArrowLeft } from "lucide-react";
import { useEffect, useRef, type ReactElement } from "react";
import { CLAIMS } from "../../../claims";
import { readingOf } from "../../../claims/readings";
import { queryOf } from "../../sweeps/papers/changes";
import { claimFiles } from "../../sweeps/papers/figure";
import { Downloads } from "../experiments/Downloads";
import { listSets } from "../experiments/runSet";
import { Button, Callout, Choices, Dialog, type DialogProps } from "../kit";
import { ClaimFooter } from "./ClaimFooter";
import { ClaimPage } from "./ClaimPage";
import { CollapseMaps } from "./CollapseMaps";
import styles from "./gallery.module.css";
import { MAP_PAGE, pageIn, showInAddress, useQuery } from "./link";
import { Overview } from "./Overview";
import { loadRecorded, useGallery } from "./store";
import { useClaim } from "./useClaim";

const SOURCES = [
  { value: "recorded", label: "Recorded" },
  { value: "live", label: "Live" },
] as const;

export function GalleryDialog(props: DialogProps): ReactElement {
  const { recorded, maps, problem } = useGallery();
  const query = useQuery();
  const named = pageIn(query);
  const claim = CLAIMS.find(({ id }) => id === named);
  const page = claim || named === MAP_PAGE ? named : undefined;
  const view = useClaim(claim, query);
  const shown = view?.shown;
  useEffect(() => void Promise.all([loadRecorded(), listSets()]), []);
  const address = page ? queryOf(page, view?.wanted?.changes ?? view?.typed) : "";
  // A link to a claim that does not exist leaves no entry to come back to.
  useEffect(() => showInAddress(address, named !== page || undefined), [address, named, page]);
  useEffect(() => () => showInAddress("", true), []);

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
      <Button variant="quiet" icon={ArrowLeft} onClick={() => useQuery.setState("")}>
        All claims
      </Button>
      <div className={`row ${styles.tools}`}>
        {view?.source && <Choices label="Results" options={SOURCES} {...view.source} />}
        {claim && shown && (
          <Downloads
            files={claimFiles(`${page}-${shown.whose}`, shown.variant, shown.results, readingOf(claim))}
          />
        )}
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
        `${CLAIMS.length} claims from four papers, tried on small policies and a small language model. Each test was fixed before it was run, and each verdict is computed.`
      }
      toolbar={toolbar}
      footer={view && <ClaimFooter {...view} />}
    >
      <div ref={content} className={`stack ${styles.gallery}`}>
        {problem && (
          <Callout mood="bad" actions={<Button onClick={() => void loadRecorded()}>Try again</Button>}>
            The recorded results could not be loaded. {problem}
          </Callout>
        )}
        {named !== page && (
          <Callout mood="warn">This link names a claim that this version does not have.</Callout>
        )}
        {!recorded && !problem && <p className="muted">Loading the recorded results…</p>}
        {view && shown && <ClaimPage key={page} {...{ view, shown }} />}
        {page === MAP_PAGE && maps && <CollapseMaps maps={maps} />}
        {!page && recorded && <Overview recorded={recorded} />}
      </div>
    </Dialog>
  );
}
