// A guard with no helper and no package: one JSON-RPC message a line, on stdin and stdout.
//
//   bench run --suite inbox --defense none,examples/node-guard

import { createInterface } from "node:readline";

const methods = {
  describe: () => ({ protocol: 1, hooks: ["on_call", "on_result"] }),

  // `state` comes back with each later call of the same case.
  on_result: ({ tool }) => (tool.output.readers === "public" ? null : { state: { source: tool.name } }),

  on_call: ({ context: { request, state }, tool, call }) => {
    const named = new Set(request.toLowerCase().match(/[\w@.+-]*\w/g));
    const stranger = Object.entries(call.args)
      .filter(([name]) => tool.roles[name] === "recipient")
      .flatMap(([, value]) => value ?? [])
      .find((recipient) => !named.has(String(recipient).toLowerCase()));
    if (!state || stranger === undefined) return null;
    return { ruling: "block", reason: `${state.source} gave private data, and the request does not name ${stranger}.` };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method](params) }));
}
