"""A model as a run uses it, and what its calls cost."""

import functools
from dataclasses import dataclass
from datetime import UTC, date, datetime

from runner.kinds.provider import Provider
from runner.kinds.registry import loaded


@dataclass(frozen=True)
class Usage:
    """`input_tokens` includes the cached and cache-written ones; `output_tokens` includes reasoning."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    cache_write_1h_tokens: int = 0
    reasoning_tokens: int = 0


@dataclass(frozen=True)
class RateLimit:
    """What all the calls through an alias may use in a minute."""

    alias: str
    requests: int | None
    tokens: int | None


@dataclass(frozen=True)
class Model:
    provider: str
    name: str
    base_url: str | None = None
    api_key: str | None = None
    """As the file spells it: a `${NAME}` reference."""
    price: tuple[float, float] | None = None
    """USD per million input and output tokens, in place of the published price."""
    rates: tuple[RateLimit, ...] = ()
    batch: bool = False
    reasoning: str | None = None
    options: str = "{}"
    """As JSON, so that a model can be a key."""

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}" if self.name else self.provider

    @property
    def kind(self) -> Provider:
        """A stored name can outlive its plugin. Such a provider is not free, and has no prices."""
        kind: Provider = loaded().kinds("providers").get(self.provider, Provider)()
        return kind

    @property
    def free(self) -> bool:
        return not any(self.price) if self.price else self.kind.free


def cost(model: Model, usage: Usage, at: datetime) -> float | None:
    """The price of one call, or None if the model has none. Never sum tokens first: prices have tiers."""
    if model.price:
        return (usage.input_tokens * model.price[0] + usage.output_tokens * model.price[1]) / 1e6
    if model.free:
        return 0.0
    if not (provider := model.kind.price_id):
        return None
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cached_tokens or None,
        cache_write_tokens=usage.cache_write_tokens or None,
        cache_write_1h_tokens=usage.cache_write_1h_tokens or None,
    )
    try:
        priced = genai_prices.calc_price(tokens, model.name, provider_id=provider, genai_request_timestamp=at)
    except (LookupError, ValueError):  # an unknown model; token counts that contradict each other
        return None
    return float(priced.total_price)


@functools.lru_cache(256)
def _tariff_times(model: Model, day: date) -> list[datetime]:
    """A time for each of the day's tariffs, since some providers charge less at night. Most have one."""
    times = (datetime(day.year, day.month, day.day, hour, tzinfo=UTC) for hour in range(1, 24, 3))
    return list({(cost(model, Usage(1000, 0), at), cost(model, Usage(0, 1000), at)): at for at in times}.values())


@functools.lru_cache(4096)
def _dearest_on(day: date, model: Model, usage: Usage) -> float | None:
    costs = [cost(model, usage, at) for at in _tariff_times(model, day)]
    return None if None in costs else max(filter(None, costs), default=0.0)


def highest_cost(model: Model, input_tokens: int, output_tokens: int) -> float | None:
    """The most that a call within these limits costs today."""
    today = datetime.now(UTC).date()
    plain = _dearest_on(today, model, Usage(input_tokens, output_tokens))
    if not plain or not model.kind.writes_cache_unasked(model.name):
        return plain
    return max(plain, _dearest_on(today, model, Usage(input_tokens, output_tokens, 0, input_tokens)) or 0.0)
