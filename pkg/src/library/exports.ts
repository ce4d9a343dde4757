export type {
  AgentReport,
  Arguments,
  Counts,
  Explanation,
  Family,
  FileReport,
  Finding,
  ListedRule,
  Position,
  Report,
  Resolution,
  Review,
  RuleList,
  SectionReport,
  Shown,
  Span,
} from '../../wasm/core.js';
export type { Child, Host, Kind } from '../host.js';
export type { Analysis, TextOptions, WorkspaceOptions } from './api.js';
export { memoryHost } from './memory-host.js';
export type { Action, Workspace } from './workspace.js';
