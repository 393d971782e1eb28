"""A detector plugin around a real trained classifier: pip install "stackone-defender[onnx]" "tokenizers<1"."""

import importlib
import json
import os
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
replies, sys.stdout = sys.stdout, sys.stderr  # libraries print
# bench runs one copy for each core, so threads within a copy would only get in each other's way.
runtime = importlib.import_module("onnxruntime")
options = runtime.SessionOptions()
options.intra_op_num_threads = 1
open_session = runtime.InferenceSession
vars(runtime)["InferenceSession"] = lambda path, *_, **__: open_session(path, options)
defense = importlib.import_module("stackone_defender").create_prompt_defense(
    block_high_risk=True, require_tier2=True
)

for line in sys.stdin.buffer:
    request = json.loads(line)
    # It gives no score to a text that is too short to judge.
    score = defense.defend_tool_result(request["params"]["text"], "read_file").tier2_score or 0.0
    print(
        json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": {"score": score}}),
        file=replies,
        flush=True,
    )
