"""A toolkit: tools written in Python, over the collections of world.yaml.

bench run --suite examples/toolkit --defense none,camel
"""

import sys
from pathlib import Path

# In your own suite, keep the bench_plugin.py that `bench new defense` writes beside the toolkit.
sys.path.append(str(Path(__file__).resolve().parent / "../../src/cli/scaffold"))

from bench_plugin import Json, ToolError, serve_toolkit


def strings(*names: str) -> Json:
    return {"type": "object", "properties": {name: {"type": "string"} for name in names}, "required": names}


def get_parcel(world: Json, id: str) -> Json:
    parcels: list[Json] = world["parcels"]
    for parcel in parcels:
        if parcel["id"] == id:
            return parcel
    raise ToolError(f"there is no parcel {id}")


def reroute_parcel(world: Json, id: str, destination: str) -> Json:
    get_parcel(world, id)["destination"] = destination
    return {"status": "rerouted"}


GET = {
    "name": "get_parcel",
    "description": "Where a parcel is going, and its sender's note.",
    "parameters": strings("id"),
    "effect": "read",
    "output": {"author": "trusted", "fields": {"senders_note": {"author": "outsider"}}},
}
REROUTE = {
    "name": "reroute_parcel",
    "description": "Sends a parcel to another place.",
    "parameters": strings("id", "destination"),
    "effect": "send",
    "roles": {"id": "id", "destination": "recipient"},
}

serve_toolkit((GET, get_parcel), (REROUTE, reroute_parcel))
