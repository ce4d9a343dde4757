import { once } from 'node:events';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';

/** The usage is in an answer's first event. */
const KEPT_RESPONSE_BYTES = 65_536;

export interface Recording {
  /** The body of the conversation's first request. Headers, which hold the credentials, are never kept. */
  request?: string;
  /** The start of the API's answer to it, when it was forwarded. */
  response?: string;
  /** Why forwarding failed. */
  failure?: string;
}

/** Serves the Messages API on the loopback interface while `use` runs. With `upstream`, the first request goes there. */
export async function record(use: (baseUrl: string) => Promise<void>, upstream?: URL): Promise<Recording> {
  const recording: Recording = {};
  let withoutTools: string | undefined;
  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const body = await buffer(request);
    if (request.method !== 'POST' || request.url?.split('?')[0] !== '/v1/messages') {
      response.writeHead(404).end();
      return;
    }
    const { model, stream, tools } = JSON.parse(body.toString()) as {
      model?: string;
      stream?: boolean;
      tools?: unknown[];
    };
    // Side requests, such as a prompt hook's, offer no tools.
    const isFirst = recording.request === undefined && Boolean(tools?.length);
    if (isFirst) recording.request = body.toString();
    else withoutTools ??= body.toString();
    if (isFirst && upstream) forward(request, body, response, upstream, recording);
    else answer(response, model, stream === true);
  };
  const server = http.createServer((request, response) => {
    serve(request, response).catch(() => response.writeHead(400).end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    server.closeAllConnections();
    server.close();
  }
  if (recording.request === undefined && withoutTools !== undefined && !upstream) return { request: withoutTools };
  return recording;
}

function answer(response: ServerResponse, model: string | undefined, streamed: boolean): void {
  const usage = { input_tokens: 0, output_tokens: 0 };
  const message = { id: 'msg_recorder', type: 'message', role: 'assistant', model, content: [], usage };
  if (!streamed) {
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ ...message, content: [{ type: 'text', text: 'OK' }], stop_reason: 'end_turn' }));
    return;
  }
  const events = [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'OK' } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

function forward(
  request: IncomingMessage,
  body: Buffer,
  response: ServerResponse,
  upstream: URL,
  recording: Recording,
): void {
  const { host: _host, 'transfer-encoding': _chunked, ...headers } = request.headers;
  const options = {
    method: 'POST',
    path: upstream.pathname.replace(/\/$/, '') + request.url,
    headers: { ...headers, 'accept-encoding': 'identity', 'content-length': body.length },
  };
  const outgoing = (upstream.protocol === 'http:' ? http : https).request(upstream, options, (reply) => {
    const status = reply.statusCode ?? 502;
    if (status !== 200) {
      recording.failure = `it answered with status ${status}`;
      reply.resume();
      answer(response, undefined, true);
      return;
    }
    reply.on('data', (chunk: Buffer) => {
      const kept = recording.response ?? '';
      if (kept.length < KEPT_RESPONSE_BYTES) recording.response = kept + chunk.toString();
    });
    pipeline(reply, response.writeHead(status, reply.headers), () => outgoing.destroy());
  });
  outgoing.on('error', (error: NodeJS.ErrnoException) => {
    if (response.headersSent) return;
    recording.failure = error.code ?? error.message;
    answer(response, undefined, true);
  });
  response.once('close', () => outgoing.destroy());
  outgoing.end(body);
}
