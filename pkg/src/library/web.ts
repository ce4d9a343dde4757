import init from '../../wasm/core.js';
import { Session } from '../session.js';
import { library } from './api.js';

export * from './exports.js';

async function download(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

// Bundlers find and copy these files only when the addresses are written out.
const ASSETS: Record<string, () => URL> = { 'o200k.bin': () => new URL('../assets/o200k.bin', import.meta.url) };

function loadAsset(name: string): Promise<Uint8Array> {
  const url = ASSETS[name]?.();
  return url ? download(url) : Promise.reject(new Error(`There is no asset ${name}`));
}

let loading: Promise<unknown> | undefined;

export const { openWorkspace, analyze, countTokens } = library(async ({ host, ...options }) => {
  if (!host) throw new Error('In a browser, openWorkspace needs a host, such as memoryHost({ "/CLAUDE.md": text }).');
  loading ??= init({ module_or_path: download(new URL('../wasm/core_bg.wasm', import.meta.url)) });
  await loading;
  return new Session(host, loadAsset, { folder: '/', home: '/home', ...options });
});
