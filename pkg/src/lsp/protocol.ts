// What the VS Code extension and the server say to each other, beyond the Language Server Protocol.

import type { WorkspaceEdit } from 'vscode-languageserver';
import type { ActionChoice, AgentChoice, Diet, FileDiff, Marks, RankedPart, Span, Status } from '../../wasm/core.js';
import type { Child, Kind } from '../host.js';

export interface Settings {
  /** An agent's id. Without one, the agents in use. */
  agent?: string | undefined;
  /** Without one, each agent's own. */
  tokenizer?: string | undefined;
}

export interface InitializationOptions extends Settings {
  /** Read nothing outside the workspace's folders. */
  untrusted?: boolean;
  /** The client has the commands below, and wants to hear of changes. */
  hasViews?: boolean;
  /** The WebAssembly module, for a server in a worker. */
  core?: Uint8Array;
}

/** Takes a URI and a position, and shows the code actions there. */
export const SHOW_ACTIONS = 'contextDiet.showActions';
/** Takes an `ActionData`, asks the user its questions, then resolves and applies it. */
export const RUN_ACTION = 'contextDiet.runAction';
/** A notification: any answer may now be different. */
export const CHANGED = 'contextDiet/changed';

export interface ActionData extends ActionChoice {
  uri: string;
  version: number;
  range: Span;
}

/** A document or folder, which stands for the workspace folder that it belongs to. The default is the first. */
interface About {
  uri?: string | undefined;
}

/** The client's requests. Each is sent as `contextDiet/NAME`, and answered with null when no folder is open. */
export interface Requests {
  marks(params: { uri: string }): Marks;
  status(params: About): Status;
  agents(params: About): AgentChoice[];
  treemap(params: About): string;
  ranking(params: About): RankedPart[];
  residentText(params: About): string;
  /** The URI of a path that another answer held. */
  locate(params: About & { path: string }): string;
  diet(params: About): Diet;
  dietOutcome(params: About & { plan: string; ids: number[] }): {
    summary: string;
    diffs: FileDiff[];
    edit: WorkspaceEdit;
  };
  resolveAction(params: ActionData): WorkspaceEdit;
}

/** A server in a worker has no disk, and asks the client. Each is sent as `contextDiet/files/NAME`. */
export interface FileRequests {
  kind(uri: string): Kind;
  list(uri: string): Child[];
  read(uri: string): Uint8Array;
  asset(name: string): Uint8Array;
}
