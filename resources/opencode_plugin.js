// Written by `conch-desktop connect`. Hands OpenCode's events to Conch. If Conch doesn't answer, OpenCode carries on.
import { spawn } from "node:child_process";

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

export const Conch = async ({ directory }) => {
  const parents = new Map();
  const answers = new Map(); // each chat's latest words, until its turn ends
  const notes = new Map(); // for the model, by the call whose result they go after

  async function tell(event, input, output) {
    try {
      const parent = parents.get(input.sessionID);
      return JSON.parse(await runHook({ hook_event_name: event, input, output, parent, cwd: directory }));
    } catch {
      return {};
    }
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
};
