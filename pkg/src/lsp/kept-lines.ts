// Which lines an edit leaves alone, so that only the others are sent to the core.

import type { TextDocumentsConfiguration } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';

/** How many lines at the start and at the end are as they were. */
export interface KeptLines {
  before: number;
  after: number;
}

export const ALL_LINES: KeptLines = { before: Infinity, after: Infinity };

export function keptByBoth(a: KeptLines | undefined, b: KeptLines | undefined): KeptLines | undefined {
  return a && b && { before: Math.min(a.before, b.before), after: Math.min(a.after, b.after) };
}

export function textBetween(document: TextDocument, { before, after }: KeptLines): string {
  const line = (line: number) => ({ line, character: 0 });
  return document.getText({ start: line(before), end: line(document.lineCount - after) });
}

const lastEdits = new WeakMap<TextDocument, KeptLines | undefined>();

export const wasEdited = (document: TextDocument): boolean => lastEdits.has(document);
export const keptByLastEdit = (document: TextDocument): KeptLines | undefined => lastEdits.get(document);

export const trackedDocuments: TextDocumentsConfiguration<TextDocument> = {
  create: TextDocument.create,
  update(document, changes, version) {
    let kept: KeptLines | undefined = ALL_LINES;
    for (const change of changes) {
      const lines = 'range' in change ? [change.range.start.line, change.range.end.line] : undefined;
      // The line before goes too: an edit may put an LF after its CR.
      kept = keptByBoth(
        kept,
        lines && {
          before: Math.max(0, Math.min(...lines, document.lineCount - 1) - 1),
          after: Math.max(0, document.lineCount - Math.max(...lines) - 1),
        },
      );
      TextDocument.update(document, [change], version);
    }
    lastEdits.set(document, kept);
    return document;
  },
};
