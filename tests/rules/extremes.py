"""Rules at the edges of what the schema accepts."""

from rts_gym.rules import Rules, load_rules
from rts_gym.rules.schema import RulesFile
from rts_gym.rules.tables import MAX_KINDS

LISTS = {
    "targets": [[], ["air"], ["land", "sea", "air", "land"]],
    "stores": [[], ["gold", "wood"]],
    "requires": [[]],
    "domain": ["land", "sea", "air"],
    "effect": ["heal", "storm"],
}


def extreme_rules(rng, share=0.5, time_limit=1_000_000, is_brisk=False, kept=()):
    """The most entries there can be, with a share of the figures at a bound and of the switches
    thrown, but for the keys `kept`. Brisk rules make everything at once and for nothing, so that
    games fill the map."""
    spec = _to_extremes(rng, share, kept, _crowded(rng, load_rules().spec))
    spec["game"]["time_limit"] = time_limit
    for body in (spec["units"] | spec["buildings"]).values():
        if weapon := body["weapon"]:
            ranges = sorted([weapon["min_range"], weapon["range"], body["sight"]])
            weapon["min_range"], weapon["range"], body["sight"] = ranges
    for building in spec["buildings"].values():
        if building["upgrades"]:
            building["side"] = spec["buildings"]["hall"]["side"]
    spec["units"]["peasant"] |= {"worker": True, "domain": "land"}
    for unit in spec["units"].values():
        unit["worker"] &= unit["domain"] == "land"
    if is_brisk:
        _make_brisk(spec)
    return Rules(RulesFile.model_validate(spec))


def _crowded(rng, spec):
    tables = {key: dict(getattr(spec, key)) for key in ("units", "buildings", "upgrades")}
    for number in range(MAX_KINDS - len(spec.products)):
        table = rng.choice(list(tables.values()))
        table[f"copy_{number}"] = rng.choice(list(table.values()))
    return spec.model_copy(update=tables)


def _to_extremes(rng, share, kept, model):
    if isinstance(model, dict):
        return {name: _to_extremes(rng, share, kept, part) for name, part in model.items()}
    if not hasattr(type(model), "model_fields"):
        return model
    values = {name: _to_extremes(rng, share, kept, value) for name, value in model}
    for name, field in type(model).model_fields.items():
        limits = [(bound, key) for bound in field.metadata for key in ("ge", "le")]
        bounds = [getattr(bound, key) for bound, key in limits if hasattr(bound, key)]
        choices = [False, True] if field.annotation is bool else LISTS.get(name, bounds)
        if choices and name not in kept and rng.random() < share:
            values[name] = rng.choice(choices)
    return values


def _make_brisk(spec):
    for product in (spec["units"] | spec["buildings"] | spec["upgrades"]).values():
        product |= {"cost": {"ticks": 1}, "requires": []}
    for unit in spec["units"].values():
        unit["eats"] = 0
    for building in spec["buildings"].values():
        building["shore"] = False
    spec["units"]["peasant"]["step_ticks"] = 1
