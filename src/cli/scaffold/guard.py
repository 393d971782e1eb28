"""A guard. It may also define on_start, on_request, on_result and on_answer: see bench_plugin.py."""

from bench_plugin import Call, Context, Ruling, block, serve_guard


def on_call(context: Context, call: Call) -> Ruling | None:
    for recipient in call.values("recipient"):
        if str(recipient).lower() not in context.request.lower():
            return block(f"The request does not name {recipient}.")
    return None


serve_guard(on_call=on_call)
