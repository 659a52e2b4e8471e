// The translated document around the cursor, with its headings, lists and tables but not its exact layout.

import { type CSSProperties, Fragment, type JSX, useCallback, useEffect, useRef } from "react";

import { backend } from "../backend/commands";
import type {
  DocumentInfo,
  PreviewParagraph,
  PreviewSegment,
  SegmentPlace,
  TaggedText,
} from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { meaningOf } from "../editor/tagMeanings";
import { pieces, toEditable } from "../editor/tags";
import { t } from "../messages";
import { Panel } from "../panels/Panel";
import { Problem } from "../parts/Problem";
import { visit } from "../state/files";
import { runInBackground } from "../state/notices";
import { currentSegment, isBlank, useWorkspace } from "../state/workspace";
import { pageOf, roleOf } from "./places";

/** The roles whose paragraphs stand apart from the running text, and so are named. */
const ASIDES = ["footnote", "margin", "comment", "notes", "chart", "text_box", "label", "master"];
/** The tags whose look the preview has, by their signs. */
const LOOKS = { B: "bold", I: "italic", U: "underline", "↗": "link" };

/** Groups the paragraphs of each table row. Any other paragraph is a group of its own. */
function inRows(paragraphs: PreviewParagraph[]): PreviewParagraph[][] {
  const rows: PreviewParagraph[][] = [];
  for (const paragraph of paragraphs) {
    const last = rows.at(-1);
    if (last && paragraph.place.row !== null && last[0]?.place.row === paragraph.place.row)
      last.push(paragraph);
    else rows.push([paragraph]);
  }
  return rows;
}

function columnOf({ cell }: SegmentPlace): string | undefined {
  return cell?.match(/^[A-Z]+/)?.[0];
}

/** The columns of a workbook that have text in these paragraphs, in their order. */
function columnsOf(paragraphs: PreviewParagraph[], sheet: string | null): string[] {
  const columns = paragraphs.flatMap(({ place }) => (place.sheet === sheet ? (columnOf(place) ?? []) : []));
  return [...new Set(columns)].sort(
    (one, other) => one.length - other.length || one.localeCompare(other, "en"),
  );
}

export function PreviewPanel({ document }: { document: DocumentInfo }): JSX.Element {
  const current = useWorkspace((workspace) => workspace.current) + 1;
  const changes = useWorkspace((workspace) => workspace.changes);
  const load = useCallback(() => backend.documentPreview(document.id, current), [document.id, current]);
  const { value: paragraphs, error } = useQuery(load, changes);
  const page = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const shown = page.current?.querySelector<HTMLElement>("[aria-current=true]");
    const view = page.current?.parentElement;
    if (shown && view) view.scrollTop = shown.offsetTop - (view.clientHeight - shown.offsetHeight) / 2;
  }, [paragraphs]);
  const rows = inRows(paragraphs ?? []);
  const pages = rows.map(([first]) => (first ? pageOf(first.place) : ""));
  const sheets = new Set(rows.map(([first]) => first?.place.sheet ?? null));
  const columns = new Map([...sheets].map((sheet) => [sheet, columnsOf(paragraphs ?? [], sheet)]));
  // Cells without text are left out, so the others are put under their columns.
  const rowStyle = (place?: SegmentPlace): CSSProperties =>
    place?.cell
      ? { gridTemplateColumns: `repeat(${columns.get(place.sheet)?.length ?? 1}, minmax(0, 1fr))` }
      : {};
  const cellStyle = (place: SegmentPlace): CSSProperties =>
    place.cell ? { gridColumn: (columns.get(place.sheet)?.indexOf(columnOf(place) ?? "") ?? 0) + 1 } : {};
  return (
    <Panel
      title={t("Preview")}
      tools={<span className="hint space">{t("Grey text has no translation yet.")}</span>}
    >
      {error !== undefined && <Problem message={error} />}
      <div ref={page} className="preview" lang={document.to.tag} dir={document.to.direction} tabIndex={0}>
        {rows.map((row, index) => (
          <Fragment key={row[0]?.segments[0]?.number}>
            {pages[index] && pages[index] !== pages[index - 1] && (
              <p className="page" dir="auto">
                {pages[index]}
              </p>
            )}
            <div className={row[0]?.place.row === null ? undefined : "cells"} style={rowStyle(row[0]?.place)}>
              {row.map(({ place, segments }) => (
                <p key={segments[0]?.number} className="text" data-role={place.role} style={cellStyle(place)}>
                  {ASIDES.includes(place.role) && <bdi className="badge">{roleOf(place)}</bdi>}
                  {segments.map((segment) => (
                    <Sentence
                      key={segment.number}
                      segment={segment}
                      document={document}
                      isCurrent={segment.number === current}
                    />
                  ))}
                </p>
              ))}
            </div>
          </Fragment>
        ))}
      </div>
    </Panel>
  );
}

interface Props {
  segment: PreviewSegment;
  document: DocumentInfo;
  isCurrent: boolean;
}

function Sentence({ segment, document, isCurrent }: Props): JSX.Element {
  const typed = useWorkspace((workspace) =>
    isCurrent ? workspace.drafts.get(currentSegment(workspace)?.id ?? 0)?.target : undefined,
  );
  const draft = typed && !isBlank(typed) ? typed : undefined;
  const isTranslated = segment.is_translated || draft !== undefined;
  const language = isTranslated ? document.to : document.from;
  return (
    <>
      <span
        aria-current={isCurrent}
        className={isTranslated ? undefined : "untranslated"}
        lang={language.tag}
        dir={language.direction}
        onClick={() => runInBackground(visit({ document: document.id, number: segment.number }))}
      >
        {formatted(draft ?? segment.text)}
      </span>{" "}
    </>
  );
}

/** Text with the look that its tags stand for. */
function formatted(content: TaggedText): JSX.Element[] {
  const open: string[] = [];
  return pieces(toEditable(content), content.tags, []).flatMap(({ from, text, tag }) => {
    if (tag?.kind === "open") open.push(meaningOf(tag.markup)?.sign ?? "");
    if (tag?.kind === "close") open.pop();
    if (tag) return tag.kind === "line_break" && tag.markup.trim() !== "" ? [<br key={from} />] : [];
    const looks = Object.entries(LOOKS).flatMap(([sign, look]) =>
      open.join("").includes(sign) ? [look] : [],
    );
    return [
      <span key={from} data-look={looks.join(" ")}>
        {text}
      </span>,
    ];
  });
}
