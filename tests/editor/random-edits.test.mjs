// Whatever was typed, the server answers as a fresh one would. EDITS=10000 also checks that its memory stays flat.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { Client } from './support/client.mjs';
import { eventually, Sandbox } from './support/sandbox.mjs';
import { RULE, SHOP, TWICE } from './support/shop.mjs';

const EDITS = Number(process.env.EDITS ?? 300);
const ROUNDS = Math.max(3, EDITS / 500);
const FILES = { ...SHOP, 'AGENTS.md': `# All agents\n\n- ${TWICE}\n`, 'api/CLAUDE.md': `# API\n\n- ${RULE}\n` };
const NAMES = Object.keys(FILES).filter((name) => name.endsWith('.md'));
const PIECES = [
  ...[
    '\n',
    '\n\n',
    '\r\n',
    '\r',
    ' ',
    'x',
    '😀',
    '本番のデータを削除しないこと。',
    '```',
    '---\n',
    '<!--',
    '-->',
    '`',
    '\n- ',
  ],
  ...[
    '\n## Money\n',
    '\n# Top\n',
    ' @docs/release.md ',
    ' @../AGENTS.md ',
    ' @AGENTS.md ',
    ' @docs/gone.md ',
    ' `docs/release.md` ',
  ],
  ...[`\n- ${TWICE}\n`, `\n${RULE}\n`, '\n- Keep prices as integers, in cents.\n'],
];

function seeded(seed) {
  return (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
}

async function randomEdit(client, random) {
  const name = NAMES[random(NAMES.length)];
  const edit = (text) => {
    // Editors never split a surrogate pair or a CRLF.
    const whole = (offset) => (/^([\uD800-\uDBFF].|\r\n)/s.test(text.slice(offset - 1)) ? offset - 1 : offset);
    const start = whole(random(text.length + 1));
    const end = whole(Math.min(start + random(random(3) === 0 ? (text.length >> 3) + 2 : 1), text.length));
    return [start, Math.max(start, end), PIECES[random(PIECES.length)]];
  };
  if (random(40) === 0) {
    await client.close(name);
    await client.open(name);
  } else {
    await client.editAll(name, random(5) === 0 ? [edit, edit, edit] : [edit]);
    if (random(3) > 0) await client.lenses(name);
  }
}

async function answers(client) {
  const about = async (name) => ({
    name,
    lenses: await client.lenses(name),
    marks: await client.request('contextDiet/marks', { uri: client.sandbox.uri(name) }),
    // The guard alone remembers how a file was opened.
    diagnostics: client
      .diagnostics(name)
      .filter(({ code }) => !/^protected-rule-(unloaded|reworded|removed)/.test(code)),
  });
  return [await client.request('contextDiet/ranking', {}), ...(await Promise.all(NAMES.map(about)))];
}

const megabytes = ({ pid }) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

test(`${EDITS} random edits leave the answers equal to a fresh start's`, async (t) => {
  const sandbox = new Sandbox(FILES);
  const client = await Client.start(t, sandbox);
  const random = seeded(Number(process.env.SEED ?? 1));
  const memory = [];
  for (const name of NAMES) await client.open(name);
  for (let round = 0; round < ROUNDS; round++) {
    for (let edit = 0; edit < EDITS / ROUNDS; edit++) await randomEdit(client, random);
    const fresh = await Client.start(t, sandbox);
    for (const name of NAMES) await fresh.open(name, client.text(name));
    await eventually(async () => assert.deepEqual(await answers(client), await answers(fresh)));
    fresh.stop();
    memory.push(Math.round(megabytes(client.process)));
  }
  assert.deepEqual(client.notifications, []);
  t.diagnostic(`Memory after each round, in MB: ${memory.join(' ')}`);
  if (ROUNDS >= 20) assert.ok(memory.at(-1) < memory[ROUNDS / 2] * 1.15);
});

test('an edit that joins a CR and an LF loses neither', async (t) => {
  const sandbox = new Sandbox(FILES);
  const [client, fresh] = [await Client.start(t, sandbox), await Client.start(t, sandbox)];
  await client.open('CLAUDE.md', `# One\r${'word\r'.repeat(20)}end`);
  for (let line = 20; line > 0; line--) {
    await client.lenses('CLAUDE.md');
    await client.edit('CLAUDE.md', 6 + 5 * line, 6 + 5 * line, '\n');
  }
  await fresh.open('CLAUDE.md', client.text('CLAUDE.md'));
  assert.deepEqual(await client.lenses('CLAUDE.md'), await fresh.lenses('CLAUDE.md'));
});
