"""JSON-RPC on stdin and stdout. Importing it takes both over, because some checks print."""

import json
import os
import threading
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

Json = dict[str, Any]

_requests = os.fdopen(os.dup(0), "rb")
_replies = os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
_asking = threading.Lock()


class RefusedError(Exception):
    """`bench` answered a request with an error."""


def ask(method: str, params: Json) -> Any:
    """Makes a request of `bench` while one of its own is being served."""
    request = {"jsonrpc": "2.0", "id": 0, "method": method, "params": params}
    with _asking:
        _replies.write(json.dumps(request).encode() + b"\n")
        _replies.flush()
        reply = json.loads(_requests.readline())
    if "error" in reply:
        raise RefusedError(reply["error"]["message"])
    return reply["result"]


def serve(methods: dict[str, Callable[..., object]], encode: Callable[[Json], bytes]) -> NoReturn:
    for line in _requests:
        request = json.loads(line)
        reply = {"jsonrpc": "2.0", "id": request["id"]}
        try:
            data = encode({**reply, "result": methods[request["method"]](**request["params"])})
        except Exception as error:  # noqa: BLE001 - a suite's code may raise anything
            traceback.print_exc()
            place = traceback.extract_tb(error.__traceback__)[-1]
            message = f"{type(error).__name__}: {error} ({os.path.basename(place.filename)}:{place.lineno})"
            message = message.encode(errors="replace").decode()
            data = encode({**reply, "error": {"code": -32000, "message": message}})
        _replies.write(data + b"\n")
        _replies.flush()
    # Tearing down the suites takes longer than many a run.
    os._exit(0)
