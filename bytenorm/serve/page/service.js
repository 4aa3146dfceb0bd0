// Requests to the server.
const PASSING = ["offline", "timeout", "busy", "worker_killed", "stopping", "stalled", undefined];
const PATIENCE = 45_000; // milliseconds, which is more than the server gives an LLM

export class Problem extends Error {
  constructor(facts) {
    super(facts.detail);
    this.facts = facts;
    this.code = facts.code;
    this.mayPass = PASSING.includes(facts.code);
  }
}

// Each signal that this gives ends the one before it, and so the request that is out of date.
export function newestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

async function send(route, { query = {}, json, ...options }) {
  const headers = { "X-Requested-With": "page" };
  if (json) {
    options.body = JSON.stringify(json);
    headers["Content-Type"] = "application/json";
  }
  const method = options.body ? "POST" : "GET";
  const response = await fetch(`${route}?${new URLSearchParams(query)}`, { method, headers, ...options });
  if (response.ok) return response;
  const bare = { detail: `HTTP ${response.status}`, code: response.status === 413 ? "too_large" : undefined };
  throw new Problem(await response.json().catch(() => bare));
}

function asProblem(error) {
  return error instanceof Problem || error.name === "AbortError" ? error : new Problem({ code: "offline" });
}

export async function ask(route, { signal, ...options } = {}) {
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(new Problem({ code: "timeout" })), PATIENCE);
  signal?.addEventListener("abort", () => ending.abort());
  try {
    const answer = await (await send(route, { ...options, signal: ending.signal })).json();
    signal?.throwIfAborted();
    return answer;
  } catch (error) {
    throw asProblem(ending.signal.reason ?? error);
  } finally {
    clearTimeout(timer);
  }
}

// For an answer that comes as lines of JSON: the shares that are done, and then the result.
export async function askWithProgress(route, options, onProgress) {
  try {
    const reader = (await send(route, options)).body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = chunk.value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop();
      for (const step of lines.map((line) => JSON.parse(line))) {
        if (step.error) throw new Problem(step.error);
        if (step.result) return step.result;
        onProgress(step.done);
      }
    }
    throw new Problem({ code: "offline" });
  } catch (error) {
    throw asProblem(options.signal.reason ?? error);
  }
}
