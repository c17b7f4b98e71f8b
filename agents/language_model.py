"""`llm`: a language model behind any OpenAI-compatible chat endpoint."""

import importlib.util
import json
import os
import re
import zlib
from functools import lru_cache
from typing import Any

from pydantic import Field

from meeplegym.agents.base import AgentOptions, BuiltIn
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import read_text
from meeplegym.envs.io.secrets import redacted
from meeplegym.envs.runtime import prompts
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import PythonAgent, Unavailable
from meeplegym.envs.runtime.replies import Unreadable, read_move
from meeplegym.envs.runtime.view import View

_PLACEHOLDER = "{view}"
_NO_MOVE = "(no readable move)"  # an illegal action, so the `illegal` rule decides what follows
_PASSING = (408, 409, 429)  # with 500 and up, the statuses that the client tries again
_OVERLONG = re.compile(r"(?i)context[ _](length|size|window)|too many tokens|prompt is too long|maximum.{0,20}tokens")
Message = dict[str, str]


class LanguageModelOptions(AgentOptions):
    model: str = Field("", description="The model's name at the endpoint. It must be given.")
    temperature: float | None = Field(None, ge=0, le=2, description="By default the endpoint's own.")
    max_tokens: int | None = Field(None, ge=1, description="The longest reply, reasoning included.")
    history: int = Field(0, ge=0, le=10_000, description="How many earlier decisions stay in the conversation.")
    template: str | None = Field(None, description="A text file for each decision's prompt, with `{view}` in it.")
    reasks: int = Field(
        prompts.DEFAULT_REASKS, ge=0, le=100, description="More tries after a reply that names no one legal action."
    )
    timeout: float = Field(120, gt=0, le=10**5, description="Seconds to wait for one reply.")
    retries: int = Field(5, ge=0, le=100, description="More tries after a rate limit, a time-out or a server's error.")


class _Overlong(Exception):
    pass


@lru_cache(8)
def _client(timeout: float, retries: int, *environment: str | None) -> Any:
    """Games share one client and its connections. It reads `environment` itself, so a change there needs another."""
    import openai

    try:
        return openai.OpenAI(timeout=timeout, max_retries=retries)
    except openai.OpenAIError:
        raise BadInput(
            "the llm agent needs OPENAI_API_KEY (any word, for a server without keys), and OPENAI_BASE_URL for any "
            "endpoint but OpenAI's"
        ) from None


class _Player:
    """One seat's conversation in one game."""

    def __init__(self, options: LanguageModelOptions, template: str) -> None:
        self._options, self._template = options, template
        self._limit_name = "max_completion_tokens"
        self.reset()

    def reset(self) -> None:
        self._history: list[Message] = []
        self._untold: list[str] = []  # what happened before the decisions that cost no call

    def _complete(self, messages: list[Message]) -> Any:
        import openai

        options = self._options
        client = _client(options.timeout, options.retries, *map(os.environ.get, ("OPENAI_API_KEY", "OPENAI_BASE_URL")))
        settings = {"temperature": options.temperature, self._limit_name: options.max_tokens}
        try:
            completion = client.chat.completions.create(
                model=options.model,
                messages=messages,
                **{name: one for name, one in settings.items() if one is not None},
            )
        except openai.APIStatusError as error:
            said = redacted(error.message)[:500]
            if error.status_code in _PASSING or error.status_code >= 500:
                raise Unavailable(f"the endpoint answers {said}") from None
            if error.status_code == 413 or _OVERLONG.search(f"{error.code} {error.message}"):
                raise _Overlong(said) from None
            hint = {401: "OPENAI_API_KEY", 403: "OPENAI_API_KEY", 404: "the model's name and OPENAI_BASE_URL"}
            raise BadInput(
                f"the endpoint refuses the request ({said}): check {hint.get(error.status_code, 'the options')}"
            ) from None
        except (openai.APIError, json.JSONDecodeError) as error:
            raise Unavailable(f"the endpoint gives no answer ({redacted(str(error))[:500]})") from None
        if not getattr(completion, "choices", None):  # as from a proxy's own page, or an error sent with status 200
            raise Unavailable("the endpoint's answer is no chat completion")
        return completion

    def _ask(self, view: View, exchange: list[Message]) -> tuple[str, bool, dict[str, int]]:
        """The reply, whether it is whole, and its tokens. A conversation that has grown too long loses its start."""
        system = {"role": "system", "content": prompts.instructions(view.game, view.seat)}
        while True:
            try:
                completion = self._complete([system, *self._history, *exchange])
                break
            except _Overlong as error:
                if self._history:
                    del self._history[: 2 * max(len(self._history) // 4, 1)]
                elif len(exchange) > 1:  # the failed replies go, and the latest complaint stays
                    merged = f"{exchange[0]['content']}\n\n{exchange[-1]['content']}"
                    exchange[:] = [{"role": "user", "content": merged}]
                else:
                    raise BadInput(
                        f"the rules and one position are too long for {self._options.model}: {error}"
                    ) from None
        choice, usage = completion.choices[0], completion.usage
        tokens = {name: getattr(usage, name, None) or 0 for name in ("prompt_tokens", "completion_tokens")}
        if self._options.max_tokens and tokens["completion_tokens"] > self._options.max_tokens:
            self._limit_name = "max_tokens"  # Ollama knows only this older name, which OpenAI's newer models refuse
        reply = getattr(choice.message, "content", None) or ""
        return str(reply), choice.finish_reason != "length", tokens | {"tokens": sum(tokens.values())}

    def act(self, view: View) -> Any:
        if len(view.legal) == 1:
            self._untold += [event.text for event in view.events]
            return view.legal[0]
        earlier = "".join(f"  {text}\n" for text in self._untold)
        prompt = self._template.replace(_PLACEHOLDER, (earlier and f"Earlier:\n{earlier}\n") + view.text)
        self._untold = []
        exchange = [{"role": "user", "content": prompt}]
        for _ in range(1 + self._options.reasks):
            reply, whole, tokens = self._ask(view, exchange)
            asked = exchange[-1]["content"]
            try:
                if not whole:  # it may have stopped inside a move's name
                    raise Unreadable("the reply was cut off at its length limit, so be briefer")
                action = read_move(reply, view)
            except Unreadable as error:
                view.note(prompt=asked, reply=reply, problem=str(error), calls=1, unreadable=1, **tokens)
                exchange.append({"role": "assistant", "content": reply or "(nothing)"})
                exchange.append({"role": "user", "content": prompts.complaint(str(error))})
                continue
            view.note(prompt=asked, reply=reply, calls=1, unreadable=0, **tokens)
            self._history += [{"role": "user", "content": prompt}, {"role": "assistant", "content": reply}]
            del self._history[: max(len(self._history) - 2 * self._options.history, 0)]
            return action
        return _NO_MOVE


class LanguageModel(PythonAgent, BuiltIn):
    """A language model, through the endpoint that OPENAI_BASE_URL and OPENAI_API_KEY give."""

    built_in, options_type = True, LanguageModelOptions

    def __init__(self, name: str, options: LanguageModelOptions, game: Model) -> None:
        if not options.model:
            raise BadInput("name the model, as in llm:model=NAME")
        if importlib.util.find_spec("openai") is None:
            raise BadInput(
                "the llm agent needs the openai client, which meeplegym's `llm` extra installs: pip install openai"
            )
        template = _PLACEHOLDER if options.template is None else read_text(options.template).strip()
        if _PLACEHOLDER not in template:
            raise BadInput(f"the template {options.template} needs {_PLACEHOLDER} where the position goes")
        super().__init__(_Player(options, template), redacted(name))
        # So that a resume notices another template, or other words for the rules.
        self.revision = zlib.crc32((prompts.instructions(game, 0) + template).encode())
