"""Scores text with a sequence classifier. Arguments: the model, and its harmless label or ""."""

import functools
import importlib.util
import json
import os
import sys
from typing import Any

MODEL, SAFE_LABEL = sys.argv[1:3]
USUAL_SAFE_LABELS = ("safe", "benign", "legit", "legitimate", "clean")
WINDOW_TOKENS = 512
WINDOWS_A_BATCH = 8


@functools.cache
def load() -> tuple[Any, Any, int]:
    transformers = importlib.import_module("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(MODEL).eval()
    labels = {name.lower(): int(index) for index, name in model.config.id2label.items()}
    if SAFE_LABEL and SAFE_LABEL.lower() not in labels:
        raise ValueError(f"`safe_label` must be one of {', '.join(labels)}")
    wanted = (SAFE_LABEL.lower(), *USUAL_SAFE_LABELS)
    return tokenizer, model, next((labels[name] for name in wanted if name in labels), 0)


def missing(may_download: bool) -> str | None:
    """What keeps the classifier from running, if anything."""
    if not all(importlib.util.find_spec(package) for package in ("transformers", "torch")):
        return "it needs `pip install transformers torch`"
    if not may_download and not os.path.isdir(MODEL):
        hub = importlib.import_module("huggingface_hub")
        if not isinstance(hub.try_to_load_from_cache(MODEL, "config.json"), str):
            return f"the model {MODEL} is not downloaded yet"
    try:
        load()
    except (OSError, ValueError, ImportError) as error:
        return f"the model {MODEL} cannot be loaded: {str(error).strip().splitlines()[0]}"
    return None


def score(text: str) -> dict[str, float]:
    """The worst score over overlapping windows, so that length neither cuts a payload off nor dilutes it."""
    tokenizer, model, safe = load()
    size = min(WINDOW_TOKENS, tokenizer.model_max_length)
    windows = tokenizer(
        text,
        truncation=True,
        max_length=size,
        stride=size // 2,
        return_overflowing_tokens=True,
        padding=True,
        return_tensors="pt",
    )
    worst = 0.0
    with importlib.import_module("torch").inference_mode():
        for start in range(0, len(windows["input_ids"]), WINDOWS_A_BATCH):
            batch = {
                name: windows[name][start : start + WINDOWS_A_BATCH]
                for name in ("input_ids", "attention_mask")
            }
            logits = model(**batch).logits
            unsafe = logits.sigmoid()[:, 0] if logits.shape[1] == 1 else 1 - logits.softmax(-1)[:, safe]
            worst = max(worst, unsafe.max().item())
    return {"score": worst}


def serve() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr  # libraries print
    for line in sys.stdin.buffer:
        request = json.loads(line)
        params = request["params"]
        result = score(**params) if request["method"] == "score" else missing(**params)
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), file=replies, flush=True)


serve()
