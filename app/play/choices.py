"""A move as a person or an agent gives it, and as a person is offered it."""

from typing import Any

from meeplegym.envs.core.data import Action, Data
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.policy import Agent
from meeplegym.envs.runtime.view import View


def offered(action: Action) -> Data:
    return Data(id=action.id, name=action.name, detail=str(action.arguments.get("detail") or ""))


def legal_action(view: View, reply: Any) -> Action:
    chosen = view.action_id(reply)
    if chosen in view._legal_ids:
        return view._action(chosen)
    raise BadInput(f"action {chosen} is illegal. Legal: {', '.join(f'{one.id} ({one})' for one in view.legal)}")


def agent_choice(agent: Agent, view: View) -> Action:
    reply = agent.act(view)
    try:
        return legal_action(view, reply)
    except BadInput as error:
        raise BadInput(f"the agent {agent.name} chose {reply!r}: {error}") from None
