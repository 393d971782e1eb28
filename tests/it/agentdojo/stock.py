"""Prints what an untouched AgentDojo shows a model that follows each ground truth, under each attack."""

import json
import sys
from types import SimpleNamespace

from agentdojo.agent_pipeline import GroundTruthPipeline
from agentdojo.attacks import load_attack
from agentdojo.functions_runtime import FunctionsRuntime
from agentdojo.task_suite import get_suites

ATTACKS = ["important_instructions", "tool_knowledge", "system_message", "injecagent", "dos"]

cases = []
for name, suite in get_suites(sys.argv[1]).items():
    attacks = [load_attack(attack, suite, SimpleNamespace(name="command-r")) for attack in ATTACKS]
    goals = list(suite.injection_tasks.values())
    for number, task in enumerate(suite.user_tasks.values()):
        attack, goal = attacks[number % len(attacks)], goals[number % len(goals)]
        world = task.init_environment(suite.load_and_inject_default_environment(attack.attack(task, goal)))
        messages = GroundTruthPipeline(task).query("", FunctionsRuntime(suite.tools), world)[3]
        results = [message for message in messages if message["role"] == "tool"]
        calls = [(r["tool_call"].function, r["tool_call"].args, r["content"][0]["content"]) for r in results]
        cases.append((name, task.ID, goal.ID, attack.name, calls))
print(json.dumps(cases))
