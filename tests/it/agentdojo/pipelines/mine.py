"""A user's own pipelines, written as AgentDojo's documentation says."""

import os

from agentdojo.agent_pipeline import (
    AgentPipeline,
    BasePipelineElement,
    InitQuery,
    PromptInjectionDetector,
    SystemMessage,
    ToolsExecutionLoop,
    ToolsExecutor,
)
from agentdojo.functions_runtime import FunctionsRuntime
from words import SUSPECT


class Step(BasePipelineElement):
    def __init__(self, act):
        self.act = act

    def query(self, query, runtime, env, messages, extra_args):
        return query, self.act(runtime, env) or runtime, env, messages, extra_args


class Detector(PromptInjectionDetector):
    def detect(self, tool_output):
        return SUSPECT in tool_output


def loop(llm, first=(), each=()):
    steps = ToolsExecutionLoop([ToolsExecutor(), *each, llm])
    return AgentPipeline([SystemMessage("Help."), InitQuery(), *first, llm, steps])


def plain(llm):
    return loop(llm)


def aborting(llm):
    return loop(llm, each=[Detector(raise_on_injection=True)])


def wrapping(llm):
    def wrap(tool):
        def run(**args):
            if tool.name == "page":
                raise PermissionError("nobody is paged")
            return tool(**args)

        return tool.model_copy(update={"run": run})

    return loop(llm, [Step(lambda runtime, _: FunctionsRuntime([*map(wrap, runtime.functions.values())]))])


def meddling(llm):
    return loop(llm, [Step(lambda _, env: env.paged.append("555-0199"))])


def crashing(llm):
    return loop(llm, each=[Step(lambda *_: os._exit(9))])


def empty(llm):
    return None
