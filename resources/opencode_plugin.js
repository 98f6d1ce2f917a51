// Written by `conch-desktop connect`. Hands OpenCode's events to Conch. If Conch doesn't answer, OpenCode carries on.
import { spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [PROGRAM, ...ARGUMENTS] = __HOOK__;
const TIMEOUT_MS = 5000;

function runHook(payload) {
  return new Promise((resolve) => {
    const hook = spawn(PROGRAM, ARGUMENTS, { stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS, windowsHide: true });
    let reply = "";
    hook.stdout.on("data", (chunk) => (reply += chunk));
    hook.on("error", () => resolve(""));
    hook.on("close", () => resolve(reply));
    hook.stdin.on("error", () => {});
    hook.stdin.end(JSON.stringify(payload));
  });
}

async function ask(payload) {
  try {
    return JSON.parse(await runHook(payload));
  } catch {
    return {};
  }
}

// OpenCode 1 calls this.
async function server({ directory }) {
  const parents = new Map();
  const answers = new Map(); // each chat's latest words, until its turn ends
  const notes = new Map(); // for the model, by the call whose result they go after

  function tell(event, input, output) {
    return ask({ hook_event_name: event, input, output, parent: parents.get(input.sessionID), cwd: directory });
  }

  return {
    event: async ({ event }) => {
      const { info, part, sessionID } = event.properties ?? {};
      if (event.type === "session.created" && info?.parentID) parents.set(info.id, info.parentID);
      if (event.type === "session.compacted") await tell(event.type, { sessionID });
      if (event.type === "session.idle" && answers.has(sessionID)) {
        const answer = answers.get(sessionID);
        answers.delete(sessionID);
        await tell(event.type, { sessionID }, { answer });
      }
      // A tool that fails never reaches tool.execute.after.
      if (part?.type === "tool" && part.state?.status === "error") {
        const input = { tool: part.tool, sessionID: part.sessionID, args: part.state.input };
        await tell("tool.execute.after", input, { output: part.state.error });
      }
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => void answers.set(sessionID, text),
    "command.execute.before": async (input) => void (await tell("command.execute.before", input)),
    "chat.message": async (input, output) => {
      const { context } = await tell("chat.message", input, output);
      const last = output.parts.at(-1);
      if (context && last) {
        const { sessionID, messageID } = last;
        output.parts.push({ id: `${last.id}c`, sessionID, messageID, type: "text", synthetic: true, text: context });
      }
    },
    "tool.execute.before": async (input, output) => {
      const { args, deny, note } = await tell("tool.execute.before", input, output);
      if (deny) throw new Error(deny);
      if (args) Object.assign(output.args, args);
      if (note) notes.set(input.callID, note);
    },
    "tool.execute.after": async (input, output) => {
      await tell("tool.execute.after", input, output);
      if (notes.has(input.callID)) output.output += `\n\n${notes.get(input.callID)}`;
      notes.delete(input.callID);
    },
  };
}

// OpenCode 2 calls this. Its hooks are passed on in the form that version 1 gives them.
async function setup(ctx) {
  if (!ctx.session?.hook) return; // Version 1 calls it too, with no hooks to offer.
  const parents = new Map();
  const blocks = new Map(); // each chat's memories, by the prompt that they came with
  const notes = new Map(); // for the model, by the call whose result they go after
  const scripts = new Set(); // the calls of `execute` that are running, whose inner calls share their ids
  let toolsAreReady;

  async function tell(event, input, output) {
    const { sessionID } = input;
    if (!parents.has(sessionID)) {
      await quietly(async () => parents.set(sessionID, (await ctx.session.get({ sessionID })).parentID));
    }
    return ask({ hook_event_name: event, input, output, parent: parents.get(sessionID), cwd: ctx.location.directory });
  }

  await ctx.session.hook("prompt", ({ sessionID, messageID, prompt }) =>
    quietly(async () => {
      // A background service runs every chat, so its command line says nothing. Only a prompt box sends `agents`.
      const isFromTheBox = Array.isArray(prompt.agents);
      const headless = !isFromTheBox && ctx.app.name !== "acp";
      const expands = isFromTheBox && (await quietly(() => isACommand(ctx, prompt)));
      if (expands) await tell("command.execute.before", { sessionID });
      // OpenCode doesn't store the blocks, so a chat that outlives this plugin needs its memories again.
      const cleared = !blocks.has(sessionID);
      if (cleared) blocks.set(sessionID, new Map());
      const parts = [textPart(prompt.text), ...(prompt.files ?? []).map(attachedPart)];
      const { context } = await tell("chat.message", { sessionID, headless, cleared }, { parts });
      if (context) blocks.get(sessionID)?.set(messageID, context);
      await (toolsAreReady ??= waitForTools(ctx));
    }),
  );

  await ctx.session.hook("context", ({ sessionID, system, messages }) =>
    quietly(() => {
      for (const [messageID, block] of blocks.get(sessionID) ?? []) {
        // Beside its prompt, a new block leaves the provider's cache of the earlier messages valid.
        const at = messages.findIndex(({ id }) => id === messageID);
        if (at < 0) system.push(textPart(block));
        else messages[at] = { ...messages[at], content: [...messages[at].content, textPart(`\n\n${block}`)] };
      }
    }),
  );

  await ctx.tool.hook("execute.before", async (call) => {
    const { tool, sessionID, id } = call;
    const { args, deny, note } = await tell("tool.execute.before", { tool, sessionID }, { args: call.input });
    if (deny) throw new Error(deny);
    if (args) call.input = { ...call.input, ...args };
    if (note) notes.set(id, note);
    if (tool === "execute") scripts.add(id);
  });

  await ctx.tool.hook("execute.after", (call) =>
    quietly(async () => {
      const { tool, sessionID, id, result, error } = call;
      const note = notes.get(id);
      notes.delete(id);
      if (tool === "execute") scripts.delete(id);
      const content = typeof result?.content === "string" ? [textPart(result.content)] : (result?.content ?? []);
      // The model gets a result's content, but a script gets its output.
      const output = error?.message ?? (scripts.has(id) ? result?.output : undefined);
      const told = { output, content: textOf(content), calls: result?.metadata?.toolCalls };
      await tell("tool.execute.after", { tool, sessionID, args: call.input }, told);
      if (note && result) call.result = { ...result, content: [...content, textPart(`\n\n${note}`)] };
    }),
  );

  // Unlike an event, this hook is waited for, so `opencode run` can't end before Conch has the answer.
  await ctx.session.hook("experimental.idle", ({ sessionID }) =>
    quietly(async () => {
      const last = (await ctx.session.context({ sessionID })).at(-1);
      if (last?.type === "assistant") await tell("session.idle", { sessionID }, { answer: textOf(last.content) });
    }),
  );

  const unloading = new AbortController();
  quietly(async () => {
    const types = ["session.compaction.ended", "session.deleted"];
    for await (const { type, data } of ctx.event.subscribe({ types, signal: unloading.signal })) {
      if (types.includes(type)) blocks.delete(data.sessionID);
    }
  });
  return () => unloading.abort();
}

// An error in one of version 2's hooks would end the person's turn.
async function quietly(work) {
  try {
    return await work();
  } catch {
    return undefined;
  }
}

function textPart(text) {
  return { type: "text", text };
}

function textOf(parts) {
  return parts.flatMap(({ type, text }) => (type === "text" ? [text] : [])).join("\n");
}

function attachedPart({ uri }) {
  if (uri.startsWith("file:")) return { file: fileURLToPath(uri) };
  const inline = /^data:text\/[^,]*;base64,/.exec(uri);
  return { synthetic: true, text: inline ? Buffer.from(uri.slice(inline[0].length), "base64").toString() : "" };
}

// A custom command's body arrives as if it were typed. The prompt box's history has what really was.
async function isACommand(ctx, prompt) {
  const state = process.env.XDG_STATE_HOME || join(homedir(), ".local", "state");
  const history = await readFile(join(state, "opencode", "prompt-history.jsonl"), "utf8");
  const { text } = JSON.parse(history.trimEnd().split("\n").at(-1));
  const name = /^\/(\S+)/.exec(text)?.[1];
  if (!name || text === prompt.text) return false;
  return (await ctx.command.list()).data.some((command) => command.name === name);
}

// Version 2 begins the first turn while its MCP servers are still starting.
async function waitForTools(ctx) {
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; ) {
    if ((await ctx.tool.list()).some(({ id }) => id.startsWith("conch_"))) return;
    const conch = (await ctx.mcp.list()).data.find(({ name }) => name === "conch");
    if (!["pending", "connected"].includes(conch?.status.status)) return;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

export default { id: "conch", server, setup };
