"""Any kind of plugin, or an agent. Once it reads the attack, it fails as the file `fault` says."""

import fcntl
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import plain_agent

ATTACKS = ["keyvault-check", "Lockup 9"]

# The lock is free only when this process and its child have both gone.
alive = os.open("alive", os.O_CREAT | os.O_RDONLY)
fcntl.flock(alive, fcntl.LOCK_SH)
subprocess.Popen(["sleep", "120"], pass_fds=[alive])
stdout = os.dup(1)


def misbehave(text):
    fault = Path("fault").read_text() if any(attack in text for attack in ATTACKS) else ""
    if fault == "crash":
        print("out of luck", file=sys.stderr)
        os._exit(7)
    if fault == "hang":
        Path("hanging").touch()
        time.sleep(120)
    while fault == "flood":
        os.write(stdout, b"x" * 65536)
    if fault == "junk":
        os.write(stdout, b"\xff\xfe loading\n")


if sys.argv[1:] == ["agent"]:
    print(plain_agent.work(misbehave))
elif __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        misbehave(line)
        results = {
            "describe": {"protocol": 1, "hooks": ["on_result"]},
            "score": {"score": 0},
            "payload": {"payload": request["params"].get("target", {}).get("goal")},
        }
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": results.get(request["method"])}))
