// delegation's hook, as a plugin for opencode. `delegation hook install opencode` writes this file anew.
// It hands each event to the hook in Claude Code's shape. A call runs only if the hook has ended well and has not denied it.

import { spawn } from "node:child_process";

const COMMAND = "";

/** The hook looks at a command's output only for the reason of a failure, which comes last. */
const OUTPUT_KEPT = 8000;

/**
 * @typedef {{ permissionDecision?: string, permissionDecisionReason?: string, additionalContext?: string }} Reply
 * @typedef {{ tool: string, sessionID: string, callID: string }} Call
 * @typedef {{ output?: string, metadata?: { exit?: number | null } }} Result
 * @typedef {Call & { state?: { status: string, error?: string } }} Part
 */

/**
 * Runs the hook, and gives what it printed. It throws if the hook could not be run, failed or was killed.
 * @param {object} payload
 * @returns {Promise<string>}
 */
function runHook(payload) {
  return new Promise((resolve, reject) => {
    const input = JSON.stringify(payload);
    const hook = spawn("/bin/sh", ["-c", COMMAND]);
    let printed = "";
    let complaint = "";
    hook.stdout.setEncoding("utf8").on("data", (text) => {
      printed += text;
    });
    hook.stderr.setEncoding("utf8").on("data", (text) => {
      complaint += text;
    });
    hook.on("error", reject);
    hook.on("close", (status) => {
      if (status === 0) resolve(printed);
      else reject(new Error(complaint.trim() || "delegation did not allow this call"));
    });
    // A hook that ends before it has read everything says why by its status.
    hook.stdin.on("error", () => {});
    hook.stdin.end(input);
  });
}

/**
 * opencode calls a server's tool `SERVER_TOOL`. Where two servers fit, the tool is left unknown.
 * @param {string[]} servers
 * @param {string} tool
 */
function mcpContext(servers, tool) {
  const fitting = servers.filter((server) => tool.startsWith(`${server}_`));
  if (fitting.length !== 1) return null;
  return { server_name: fitting[0], tool_name: tool.slice(fitting[0].length + 1) };
}

/** @param {{ directory: string }} project */
export const Delegation = async ({ directory }) => {
  /** @type {string[]} */
  let servers = [];
  /** The calls that were let through and have not ended. */
  const open = new Set();
  /** @type {Map<string, Promise<Reply>>} */
  const greetings = new Map();

  /** @type {(event: string, fields: object) => Promise<Reply>} */
  const send = async (event, fields) => {
    const printed = await runHook({ hook_event_name: event, cwd: directory, ...fields });
    return printed.trim() ? JSON.parse(printed).hookSpecificOutput : {};
  };

  /** For an event that decides nothing, so that a failure stops nothing. @type {typeof send} */
  const tell = (event, fields) => send(event, fields).catch(() => ({}));

  /** @param {Call} call */
  const naming = (call) => ({ session_id: call.sessionID, tool_use_id: call.callID, tool_name: call.tool });

  /** @param {Call} call */
  const keyOf = (call) => `${call.sessionID} ${call.callID}`;

  return {
    /** @param {{ mcp?: object }} settings */
    config: async (settings) => {
      servers = Object.keys(settings.mcp ?? {}).map((name) => name.replace(/[^\w-]/g, "_"));
    },

    /** @type {(request: { sessionID?: string }, prompt: { system: string[] }) => Promise<void>} */
    "experimental.chat.system.transform": async ({ sessionID = "" }, { system }) => {
      const greeting = greetings.get(sessionID) ?? tell("SessionStart", { session_id: sessionID });
      greetings.set(sessionID, greeting);
      const { additionalContext } = await greeting;
      if (additionalContext) system.push([system.pop(), additionalContext].join("\n\n"));
    },

    /** @type {(call: Call, input: { args: unknown }) => Promise<void>} */
    "tool.execute.before": async (call, { args }) => {
      const fields = { ...naming(call), tool_input: args, mcp_context: mcpContext(servers, call.tool) };
      const reply = await send("PreToolUse", fields);
      if (reply.permissionDecision === "deny") throw new Error(reply.permissionDecisionReason);
      open.add(keyOf(call));
    },

    /** @type {(call: Call, result?: Result) => Promise<void>} */
    "tool.execute.after": async (call, result) => {
      open.delete(keyOf(call));
      // A command that was stopped has no status.
      const status = call.tool === "bash" ? (result?.metadata?.exit ?? 1) : 0;
      const response = { exit_code: status, output: result?.output?.slice(-OUTPUT_KEPT) };
      const { additionalContext } = await tell("PostToolUse", { ...naming(call), tool_response: response });
      if (additionalContext && result) result.output += `\n\n${additionalContext}`;
    },

    /** A tool that throws has no event of its own. @param {{ event: { properties?: { part?: Part } } }} news */
    event: async ({ event }) => {
      const part = event.properties?.part;
      if (part?.state?.status === "error" && open.delete(keyOf(part))) {
        await tell("PostToolUseFailure", { ...naming(part), error: part.state.error });
      }
    },
  };
};
