"""Opens a page in headless Chromium, runs a script in it, and prints what happened as JSON.

Usage: browse.py PAGE SCRIPT [SCREENSHOT]. The browser is driven over a pair of pipes.
"""

import base64
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Json = dict[str, Any]
# No name resolves, so a request that the page should not make is seen and goes nowhere.
CHROMIUM = (
    "exec chromium --headless --no-sandbox --disable-gpu --disable-background-networking --window-size=1280,1500 "
    '--host-resolver-rules="MAP * ~NOTFOUND" --remote-debugging-pipe --user-data-dir="$0" 3<&0 4>&1 >&2'
)


class Browser:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self.unread = b""
        self.events: list[Json] = []
        self.session: Json = {}

    def receive(self) -> Json:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "the browser ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method: str, **params: object) -> Json:
        assert self.process.stdin
        self.process.stdin.write(
            json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode() + b"\0"
        )
        self.process.stdin.flush()
        while "id" not in (reply := self.receive()):
            pass
        return dict(reply["result"])

    def seen(self, *methods: str) -> list[Json]:
        return [event["params"] for event in self.events if event.get("method") in methods]


def visit(browser: Browser, page: str, script: str, screenshots: list[str]) -> Json:
    target = browser.call("Target.createTarget", url="about:blank")
    browser.session = browser.call("Target.attachToTarget", flatten=True, **target)
    for domain in ["Page", "Network", "Log", "Runtime"]:
        browser.call(f"{domain}.enable")
    browser.events.clear()
    browser.call("Page.navigate", url=page)
    while not browser.seen("Page.loadEventFired"):
        browser.receive()
    ran = browser.call(
        "Runtime.evaluate", expression=f"(async () => {{{script}}})()", awaitPromise=True, returnByValue=True
    )
    assert "exceptionDetails" not in ran, ran
    for path in screenshots:
        Path(path).write_bytes(base64.b64decode(browser.call("Page.captureScreenshot")["data"]))
    urls = [sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")]
    assert page in urls, "requests are not being watched"
    return {
        "result": ran["result"].get("value"),
        "requests": [url for url in urls if url != page and not url.startswith("data:")],
        "complaints": browser.seen(
            "Log.entryAdded", "Runtime.exceptionThrown", "Page.javascriptDialogOpening"
        ),
    }


def main() -> None:
    page, script, *screenshots = sys.argv[1:]
    signal.alarm(120)
    pipe = subprocess.PIPE
    # The browser leaves when its pipe closes.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(["sh", "-c", CHROMIUM, profile], stdin=pipe, stdout=pipe) as process,
    ):
        print(json.dumps(visit(Browser(process), Path(page).resolve().as_uri(), script, screenshots)))


main()
