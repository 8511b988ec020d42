"""The merchant's rules for costs: setting, removing and listing them."""

from datetime import date

from tango_core.domain.advice import argument
from tango_core.domain.cost_rules import CostRule, in_force, with_rule, without_rule
from tango_core.domain.errors import BadRequest
from tango_core.domain.periods import Period
from tango_core.domain.replies import Dates
from tango_core.domain.text import counted, fold, one_line, some_of
from tango_core.profit.models import MAX_RULES, NewRule, Rule, Rules, RulesQuery
from tango_core.sales.query import labels_of
from tango_core.store.journal import Begin
from tango_core.store.shop_settings import COST_RULES, cost_rules, write_setting
from tango_core.store.snapshot import Snapshot

_AMOUNTS = ("percent", "per_order", "per_unit", "per_month")
_RULES_BUDGET = 20_000


def list_rules(snapshot: Snapshot) -> Rules:
    return _reply(snapshot, [], None, None)


def set_costs(snapshot: Snapshot, begin: Begin, query: RulesQuery) -> Rules:
    rules = before = cost_rules(snapshot.connection)
    for number in query.remove or ():
        if not 1 <= number <= len(before):
            raise BadRequest(f"There is no rule {number}. The shop has {counted(len(before), 'rule')}.")
        rules = without_rule(rules, before[number - 1])
    kept, given = rules, [each for rule in query.rules or () for each in _checked(rule)]
    if len({(each.scope, each.since) for each in given}) < len(given):
        raise BadRequest(
            f"Two of these rules are for the same cost and days. Give each a {argument('name')}."
        )
    for rule in given:
        for each in (*_resumed(rules, rule), rule):
            rules = with_rule(rules, each)
    if len(rules) > MAX_RULES:
        raise BadRequest(f"A shop can have {MAX_RULES} rules. Remove some, or import the costs as a table.")
    if rules == before:
        return _reply(snapshot, ["Nothing was changed."] * bool(given), None, None)

    notes = [note for rule in given for note in _doubts(snapshot, rule)]
    if replaced := [each for each in kept if each not in rules]:
        notes.append(
            f"This replaces the rule for {_named(replaced)} on all its days. To keep that one, undo "
            f"this and give a later {argument('from')} or another {argument('name')}."
        )
    with begin() as change:
        write_setting(change, COST_RULES, rules)
        said = {
            "Set the rule for": given,
            "Removed the rule for": [each for each in before if each not in kept],
        }
        change.summary = ". ".join(f"{verb} {_named(some)}" for verb, some in said.items() if some)
    return _reply(snapshot, notes, change.summary, change.id)


def _checked(given: NewRule) -> list[CostRule]:
    """A monthly amount is a rule of its own."""
    Period.between(given.start, given.end)
    if not (amounts := {name for name in _AMOUNTS if getattr(given, name) is not None}):
        raise BadRequest(f"Give the rule an amount: {', '.join(map(argument, _AMOUNTS))}.")
    if given.category == "goods" and (given.name or amounts - {"percent", "per_unit"}):
        raise BadRequest(f"A rule for goods takes only {argument('percent')} or {argument('per_unit')}.")
    if "per_month" in amounts and given.payment_method:
        raise BadRequest(f"A monthly cost belongs to no order, so it takes no {argument('payment_method')}.")
    name, channel, method = (one_line(x or "") for x in (given.name, given.channel, given.payment_method))
    rule = CostRule(given.category, name, channel, method, str(given.start or ""), str(given.end or ""))
    kinds = (amounts - {"per_month"}, amounts & {"per_month"})
    return [rule._replace(**{name: getattr(given, name) for name in kind}) for kind in kinds if kind]


def _resumed(rules: list[CostRule], new: CostRule) -> list[CostRule]:
    """After a rule for a while, the one that it interrupts holds again."""
    if not (new.since and new.until) or without_rule(rules, new) != rules:
        return []
    end = date.fromisoformat(new.until)
    holding = (rule for rule, period in in_force(rules) if rule.scope == new.scope and end in period)
    return [rule._replace(since=new.until) for rule in holding if rule.since < new.since]


def _named(rules: list[CostRule]) -> str:
    return some_of(dict.fromkeys(each.name or each.category for each in rules))


def _doubts(snapshot: Snapshot, rule: CostRule) -> list[str]:
    doubts = []
    for name in ("channel", "payment_method"):
        known = sorted({*labels_of(snapshot.connection, name).values()} - {""})
        if (wanted := getattr(rule, name)) and fold(wanted) not in map(fold, known):
            doubts.append(
                f"No order has the {name.replace('_', ' ')} '{wanted}'. "
                f"The shop has: {some_of(known, 8) or 'none'}."
            )
    if rule.percent and rule.percent < 1 and rule.category in ("goods", "fees"):
        doubts.append(f"{rule.percent:g} was read as {rule.percent:g}%, and not as {100 * rule.percent:g}%.")
    return doubts


def _reply(snapshot: Snapshot, notes: list[str], summary: str | None, change_id: int | None) -> Rules:
    rules = cost_rules(snapshot.connection)
    periods = dict(in_force(rules))
    listed = [
        Rule(
            number=number,
            days=Dates.of(periods[rule]),
            **{
                name: value
                for name, value in rule._asdict().items()
                if name in Rule.model_fields and value != ""
            },
        )
        for number, rule in enumerate(rules, 1)
    ]
    shown = snapshot.fitting(listed, _RULES_BUDGET)
    notes += [f"Only the first {len(shown)} of {len(listed)} rules fit."] * (len(shown) < len(listed))
    return Rules(**snapshot.header(notes), summary=summary, change_id=change_id, rules=shown)
