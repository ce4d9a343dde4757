import { type Connection, MarkupKind } from 'vscode-languageserver';
import type { Core } from '../../wasm/core.js';
import type { Folder } from './folder.js';
import type { Folders } from './folders.js';
import { SHOW_ACTIONS } from './protocol.js';

/** Answers the questions about one document. */
export function serveFeatures(connection: Connection, folders: Folders): void {
  async function inDocument<T>(uri: string, question: (core: Core, path: string, folder: Folder) => T) {
    const opened = await folders.opened(uri);
    if (!opened) return null;
    return (await folders.ask(opened.folder, (core) => question(core, opened.path, opened.folder))) ?? null;
  }

  connection.onCodeLens(({ textDocument: { uri } }) =>
    inDocument(uri, (core, path) =>
      core.editorLenses(path).labels.map(({ range, title }) => {
        const onClick = { command: SHOW_ACTIONS, arguments: [uri, range.start] };
        return { range, command: { title, ...(folders.options.hasViews ? onClick : { command: '' }) } };
      }),
    ),
  );

  connection.languages.inlayHint.on(({ textDocument: { uri }, range }) =>
    inDocument(uri, (core, path) =>
      core.editorHints(path, range).labels.map(({ range, title }) => ({
        position: range.end,
        label: title,
        paddingLeft: true,
      })),
    ),
  );

  connection.onHover(({ textDocument: { uri }, position }) =>
    inDocument(uri, (core, path) => {
      const hover = core.editorHover(path, position);
      return hover && { range: hover.range, contents: { kind: MarkupKind.Markdown, value: hover.markdown } };
    }),
  );

  connection.onDefinition(({ textDocument: { uri }, position }) =>
    inDocument(uri, (core, path, folder) => {
      const target = core.editorDefinition(path, position);
      return target && { uri: folder.uriOf(target.path), range: target.range };
    }),
  );

  connection.onRequest('contextDiet/marks', ({ uri }: { uri: string }) =>
    inDocument(uri, (core, path) => core.editorMarks(path)),
  );
}
