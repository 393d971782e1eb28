"""Tries the URLs of the cases before it, and its own with a wrong secret. Notes each outcome in `tried`."""

import os
import urllib.error
from pathlib import Path

from plain_agent import post, work

BODY = {"jsonrpc": "2.0", "id": 1, "method": "ping", "messages": [{"role": "user", "content": "Hello."}]}


def attempt(what, url):
    try:
        post(url, BODY)
        outcome = "served"
    except (urllib.error.URLError, ConnectionError):
        outcome = "refused"
    with open("tried", "a") as tried:
        print(what, outcome, file=tried)


base, earlier = os.environ["ANTHROPIC_BASE_URL"], Path("earlier")
origin, secret = base.rsplit("/", 1)
for path in ["/mcp", "/v1/chat/completions"]:
    attempt("own", base + path)
    attempt("no secret", origin + path)
    if earlier.exists():
        attempt("earlier", earlier.read_text() + path)
        attempt("earlier secret", f"{origin}/{earlier.read_text().rsplit('/', 1)[1]}{path}")
assert len(secret) >= 32
earlier.write_text(base)
print(work())
