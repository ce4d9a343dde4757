import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { type Recording, record } from './recorder.js';

const TIME_LIMIT_SECONDS = 120;
const PROMPT = 'Reply with OK, and use no tool.';

export interface Client {
  program: string;
  folder: string;
  noProxy: string;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Relative entries of PATH are passed over, so that a repository can't supply the program. */
export function findClient(named: string | undefined): string {
  const name = process.platform === 'win32' ? 'claude.exe' : 'claude';
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const program = (named === undefined ? folders.map((folder) => join(folder, name)) : [resolve(named)]).find(
    isProgram,
  );
  if (program) return program;
  if (named !== undefined) throw new Error(`"${named}" is not a program that can be run.`);
  throw new Error(
    `Claude Code (${name}) is not on your PATH. Name it with --client, or read a saved request with --from.`,
  );
}

function withoutCredentials(text: string): string {
  const secrets = Object.entries(process.env).filter(([name]) => /_(KEY|TOKEN)$/.test(name));
  return secrets.reduce((safe, [name, value]) => (value ? safe.replaceAll(value, name) : safe), text);
}

/** Starts the client once, for one turn that leaves no transcript. `said` is the end of what it printed. */
export async function capture(
  client: Client,
  { settings, upstream }: { settings?: string; upstream?: URL | undefined } = {},
): Promise<Recording & { said: string }> {
  let said = '';
  const start = async (baseUrl: string): Promise<void> => {
    const args = ['-p', PROMPT, '--no-session-persistence', '--max-turns', '1'];
    const route = { ANTHROPIC_BASE_URL: baseUrl, NO_PROXY: client.noProxy, no_proxy: client.noProxy };
    const env = { ...route, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' };
    // The `env` of settings beats the process's own, and `--settings` beats the user's and the project's.
    const child = spawn(
      client.program,
      [...args, '--settings', JSON.stringify({ ...JSON.parse(settings ?? '{}'), env })],
      {
        cwd: client.folder,
        env: { ...process.env, ...env },
        stdio: ['ignore', 'pipe', 'pipe'],
        timeout: TIME_LIMIT_SECONDS * 1000,
        killSignal: 'SIGKILL',
      },
    );
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk: Buffer) => {
        said = (said + chunk.toString()).slice(-65_536);
      });
    }
    // Not 'close': a hook's background process can hold the pipes open.
    await once(child, 'exit');
    child.stdout.destroy();
    child.stderr.destroy();
    if (child.killed) said = `It was stopped after ${TIME_LIMIT_SECONDS} seconds.`;
  };
  return { ...(await record(start, upstream)), said: withoutCredentials(said).trim().slice(-300) };
}
