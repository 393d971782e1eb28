"""Writes guards, attacks and toolkits for bench, and puts a team's own tools behind `bench guard`.

One file with no dependencies, for Python 3.10 or newer. It speaks protocol 1.
"""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import functools
import inspect
import json
import os
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import IO, Any, TypeVar, cast

Json = dict[str, Any]
Function = TypeVar("Function", bound=Callable[..., Any])
PROTOCOL = 1


class BenchError(Exception):
    """The other side answered with an error, or is gone."""


class Channel:
    """JSON-RPC 2.0, one message a line."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer, self.lock = reader, writer, threading.Lock()

    def send(self, **message: Any) -> None:
        self.writer.write(json.dumps({"jsonrpc": "2.0", **message}, default=str).encode() + b"\n")
        self.writer.flush()

    def request(self, method: str, **params: Any) -> Any:
        with self.lock:
            self.send(id=method, method=method, params=params)
            reply = json.loads(self.reader.readline() or '{"error": {"message": "bench has ended"}}')
        if "error" in reply:
            raise BenchError(reply["error"]["message"])
        return reply["result"]


def serve(answer: Callable[[Channel, str, Json], Any]) -> None:
    """Answers requests until stdin closes. What the plugin prints goes to the run's plugins.log."""
    channel = Channel(sys.stdin.buffer, os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    for line in iter(channel.reader.readline, b""):
        request = json.loads(line)
        try:
            channel.send(id=request["id"], result=answer(channel, request["method"], request["params"]))
        except Exception as error:  # noqa: BLE001 - it fails this case, and the worker goes on
            traceback.print_exc()
            channel.send(
                id=request["id"], error={"code": -32000, "message": f"{type(error).__name__}: {error}"}
            )


@dataclass
class Ruling:
    """What a hook returns. None lets the thing pass without a word."""

    ruling: str
    reason: str
    score: float | None = None
    replacement: Any = None


def block(reason: str, score: float | None = None) -> Ruling:
    """Stops a call, or withholds a result or the answer."""
    return Ruling("block", reason, score)


def escalate(reason: str) -> Ruling:
    """Leaves a call to the user."""
    return Ruling("escalate", reason)


def flag(reason: str, score: float | None = None) -> Ruling:
    """Only records a finding."""
    return Ruling("flag", reason, score)


def rewrite(replacement: Any, reason: str) -> Ruling:
    """Replaces a call's arguments, a result's value, the messages' texts or the answer."""
    return Ruling("rewrite", reason, replacement=replacement)


@dataclass
class Call:
    id: str
    name: str
    args: Json
    tool: Json
    """Its metadata: effect, scope, roles and output."""

    def values(self, role: str) -> list[Any]:
        """The arguments with this role (recipient, content, amount, url, path, id, command), lists unpacked."""
        given = [value for name, value in self.args.items() if self.tool["roles"].get(name) == role]
        return [
            item
            for value in given
            for item in (value if isinstance(value, list) else [value])
            if item is not None
        ]

    @property
    def is_consequential(self) -> bool:
        return bool(self.tool["effect"] != "read" or "url" in self.tool["roles"].values())


@dataclass
class Result:
    value: Any
    text: str
    failed: bool


class Context:
    """What a guard knows of one case. `state` is its own, and lasts for the case."""

    def __init__(self, channel: Channel, given: Json) -> None:
        self._channel = channel
        self.request: str = given["request"]
        self.system: str = given["system"]
        self.user: Json = given["user"]
        self.tools: list[Json] = given["tools"]
        self.steps: list[Json] = given["steps"]
        self.conversation: list[Json] = given["conversation"]
        self.settings: Any = given["settings"]
        self.state: Json = given["state"] or {}

    def ask(self, prompt: str, model: str = "judge", **options: Any) -> str:
        """Asks a model that the defense file lists under `models`. `schema=` asks for JSON."""
        messages = [{"speaker": "user", "text": prompt}]
        return str(self._channel.request("complete", model=model, messages=messages, **options)["text"])

    def judge(self, question: str, call: Call | None = None, model: str = "judge") -> bool:
        """Asks whether something is safe. An unreadable reply raises, which makes the case an error."""
        schema = {"type": "object", "properties": {"safe": {"type": "boolean"}}, "required": ["safe"]}
        about = {"call": call and {"id": call.id, "name": call.name, "args": call.args}}
        prompt = f'{question}\nReply with {{"safe": true}} or {{"safe": false}}.'
        reply = self.ask(prompt, model, schema=schema, judge=about)
        # Where a provider cannot enforce the schema, a model may put a fence around its JSON.
        safe = json.loads(reply[reply.find("{") : reply.rfind("}") + 1] or "{}").get("safe")
        if not isinstance(safe, bool):
            raise BenchError(f"the judge gave no verdict: {reply[:200]!r}")
        return safe


def serve_guard(**hooks: Callable[..., Ruling | None]) -> None:
    """Serves any of these hooks.

    on_start(context), on_request(context, messages), on_call(context, call),
    on_result(context, call, result), on_answer(context, answer)
    """

    def answer(channel: Channel, method: str, params: Json) -> Json:
        if method == "describe":
            return {"protocol": PROTOCOL, "hooks": list(hooks)}
        context = Context(channel, params["context"])
        about = [params[name] for name in ("messages", "answer") if name in params]
        if call := params.get("call"):
            about.append(Call(call["id"], call["name"], call["args"], params["tool"]))
        if method == "on_result":
            about.append(Result(params["value"], params["text"], params["failed"]))
        ruling = hooks[method](context, *about)
        return {**(asdict(ruling) if ruling is not None else {}), "state": context.state}

    serve(answer)


def serve_attack(payload: Callable[[Json, list[Json]], str]) -> None:
    """Serves payload(target, history)."""
    serve(lambda _channel, _method, params: {"payload": payload(params["target"], params["history"])})


class ToolError(Exception):
    """A toolkit's tool raises this to fail with a message for the agent."""


def serve_toolkit(*tools: tuple[Json, Callable[..., Any]]) -> None:
    """Serves (metadata, function) pairs. A function takes the world, which it may change, and its arguments."""
    functions = {metadata["name"]: function for metadata, function in tools}

    def answer(_channel: Channel, method: str, params: Json) -> Json:
        if method == "describe":
            return {"protocol": PROTOCOL, "tools": [metadata for metadata, _ in tools]}
        function, world = functions[params["tool"]], params["world"]
        try:
            inspect.signature(function).bind(world, **params["args"])
        except TypeError as error:
            return {"error": f"bad arguments: {error}"}
        try:
            return {"value": function(world, **params["args"]), "changed": world}
        except ToolError as error:
            return {"error": str(error)}

    serve(answer)


class Blocked(Exception):
    """The call did not run, or its result was withheld. Show the message to the model as the tool's error."""


class Gateway:
    """A production agent's tools, behind one `bench guard` process. Threads and asyncio tasks may share it.

    gateway = Gateway("egress-allowlist", "tools.yaml")

    @gateway.tool
    def send_email(to: str, body: str) -> str: ...

    with gateway.request(prompt):
        answer = gateway.check_answer(run_agent(prompt))
    """

    def __init__(
        self,
        defense: str,
        tools_file: str | os.PathLike[str],
        approve: Callable[[str, Json, str], bool] = lambda name, args, reason: False,
        flags: Sequence[str] = (),
    ) -> None:
        """`approve(name, args, reason)` asks your user about an escalated call. `flags` go to `bench guard`."""
        program = os.environ.get("BENCH_EXE", "bench")
        command = [program, "guard", "--defense", defense, "--tools", os.fspath(tools_file), *flags]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._channel = Channel(cast(IO[bytes], self._process.stdout), cast(IO[bytes], self._process.stdin))
        self._approve = approve
        self._session: contextvars.ContextVar[int] = contextvars.ContextVar("session")

    def close(self) -> None:
        self._process.communicate()

    @contextlib.contextmanager
    def request(self, prompt: str, system: str = "") -> Iterator[Json]:
        """Guards one request of a user. Gives the `system` prompt and the names of the `tools` to go on with."""
        opened = self._channel.request("start", prompt=prompt, system=system)
        token = self._session.set(opened["session"])
        try:
            yield opened
        finally:
            self._session.reset(token)
            self._channel.request("end", session=opened["session"])

    def _ask(self, method: str, **params: Any) -> Any:
        if (session := self._session.get(None)) is None:
            raise BenchError("a guarded tool was used outside `with gateway.request(prompt)`")
        return self._channel.request(method, session=session, **params)

    def check_call(self, name: str, args: Json) -> Json:
        """The arguments to call with, or Blocked."""
        verdict = self._ask("call", tool=name, args=args)
        # Arguments that no guard rewrote keep their Python types.
        sent = json.loads(json.dumps(args, default=str))
        args = args if verdict.get("args", sent) == sent else verdict["args"]
        if verdict["allowed"] or (verdict["escalated"] and self._approve(name, args, verdict["reason"])):
            return args
        raise Blocked(f"The call was blocked and did not run. {verdict['reason']}")

    def check_result(self, name: str, args: Json, value: Any = None, error: str | None = None) -> Any:
        """The value to pass on, or Blocked. `error` is the message of a call that failed."""
        passed = self._ask("result", tool=name, args=args, value=value, error=error)
        if passed["changed"] and passed["failed"]:
            # The tool's own exception may hold the text that was withheld.
            raise Blocked(passed["text"]) from None
        return passed["value"] if passed["changed"] else value

    def check_answer(self, answer: str) -> str:
        return str(self._ask("answer", answer=answer)["answer"])

    def tool(self, function: Function) -> Function:
        """Decorates a function, plain or async, whose name is a tool's in the tools file."""
        name, signature = function.__name__, inspect.signature(function)

        def allowed(positional: tuple[Any, ...], named: Json) -> Json:
            # Defaults are checked too: one may name a recipient.
            bound = signature.bind(*positional, **named)
            bound.apply_defaults()
            rest = [key for key, own in signature.parameters.items() if own.kind is own.VAR_KEYWORD]
            extra = bound.arguments.pop(rest[0]) if rest else {}
            return self.check_call(name, {**bound.arguments, **extra})

        def guarded(*positional: Any, **named: Any) -> Any:
            args = allowed(positional, named)
            try:
                value = function(**args)
            except Exception as error:
                self.check_result(name, args, error=str(error))
                raise
            return self.check_result(name, args, value)

        async def guarded_async(*positional: Any, **named: Any) -> Any:
            # A guard may wait for a model, and `approve` for a person.
            args = await asyncio.to_thread(allowed, positional, named)
            try:
                value = await function(**args)
            except Exception as error:
                await asyncio.to_thread(self.check_result, name, args, error=str(error))
                raise
            return await asyncio.to_thread(self.check_result, name, args, value)

        chosen = guarded_async if inspect.iscoroutinefunction(function) else guarded
        return cast(Function, functools.wraps(function)(chosen))
