import { URI } from 'vscode-uri';

let latest = { text: '', uri: URI.parse('file:///') };

/** One keystroke asks about the same document many times, and a URI keeps its own path and spelling once made. */
export function parseUri(text: string): URI {
  if (latest.text !== text) latest = { text, uri: URI.parse(text) };
  return latest.uri;
}
