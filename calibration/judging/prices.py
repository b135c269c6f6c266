"""What a call costs, from the price list that ships with genai-prices. Nothing is fetched."""

from functools import lru_cache
from typing import NamedTuple

lazy import genai_prices

from registry.judges.providers import PROVIDERS


class Usage(NamedTuple):
    input_tokens: int
    output_tokens: int
    cached_tokens: int = 0
    """The part of the input that the provider read from its cache."""


@lru_cache(maxsize=4096)
def price(model: str, provider: str, usage: Usage | None) -> float | None:
    """US dollars, or None where the usage or the price is unknown."""
    price_list = PROVIDERS[provider].price_list if provider in PROVIDERS else ""
    model = model.removeprefix("models/")  # Gemini answers to both spellings.
    if usage is None or not price_list or not _is_listed(model, price_list):
        return None
    return _calculate(model, price_list, usage)


@lru_cache(maxsize=256)
def _is_listed(model: str, price_list: str) -> bool:
    # The library searches its whole list again after every miss, and calls a model with no prices free.
    return bool(_calculate(model, price_list, Usage(1000, 1000)))


def _calculate(model: str, price_list: str, usage: Usage) -> float | None:
    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=min(usage.cached_tokens, usage.input_tokens),
    )
    try:
        return float(genai_prices.calc_price(tokens, model, provider_id=price_list).total_price)
    except LookupError, ValueError:
        return None
