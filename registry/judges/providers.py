"""The model providers, and how each one wants to be asked. No Django and no SDK here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Protocol(StrEnum):
    OPENAI = "openai"
    ANTHROPIC = "anthropic"


SAMPLING = ("temperature", "top_p", "top_k", "seed", "reasoning_effort")
PARAMETERS = frozenset([*SAMPLING, "logprobs"])
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True)
class Provider:
    name: str
    default_url: str = ""
    """Empty where every installation has its own."""
    hint: str = ""
    protocol: Protocol = Protocol.OPENAI
    needs_key: bool = True
    parameters: frozenset[str] = PARAMETERS
    efforts: tuple[str, ...] = EFFORTS
    token_limit_name: str = "max_tokens"
    default_max_tokens: int | None = None
    """Set where the provider refuses a request without a limit."""
    default_context_tokens: int | None = None
    """Set where the provider cuts a long prompt without saying so."""
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    price_list: str = ""
    """The provider's id in genai-prices. A model that a team hosts has no list price."""


PROVIDERS = {
    "openai": Provider(
        "OpenAI",
        "https://api.openai.com/v1",
        parameters=PARAMETERS - {"top_k"},
        token_limit_name="max_completion_tokens",
        price_list="openai",
    ),
    "anthropic": Provider(
        "Anthropic",
        "https://api.anthropic.com",
        protocol=Protocol.ANTHROPIC,
        parameters=frozenset(["reasoning_effort"]),
        efforts=EFFORTS[EFFORTS.index("low") :],
        default_max_tokens=4096,
        price_list="anthropic",
    ),
    "azure": Provider(
        "Azure OpenAI",
        hint="The URL is https://RESOURCE.openai.azure.com/openai/v1, and the model is the deployment's name.",
        parameters=PARAMETERS - {"top_k"},
        token_limit_name="max_completion_tokens",
        price_list="azure",
    ),
    "gemini": Provider(
        "Google Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        parameters=frozenset(["temperature", "top_p", "reasoning_effort"]),
        price_list="google",
    ),
    "openrouter": Provider(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        hint="Name a model with its maker, as in openai/gpt-4o-mini.",
        # Left to itself, OpenRouter drops parameters and changes upstream without a word.
        extra_body={"provider": {"require_parameters": True, "allow_fallbacks": False}},
        price_list="openrouter",
    ),
    "ollama": Provider(
        "Ollama",
        "http://localhost:11434/v1",
        hint="Ollama cuts a prompt that is longer than its context. Give the context size that it runs with.",
        needs_key=False,
        parameters=PARAMETERS - {"top_k"},
        default_context_tokens=4096,
    ),
    "vllm": Provider("vLLM", "http://localhost:8000/v1", needs_key=False),
    "compatible": Provider(
        "Other OpenAI-compatible", hint="Give the URL that comes before /chat/completions.", needs_key=False
    ),
}
