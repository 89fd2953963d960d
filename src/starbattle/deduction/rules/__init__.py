"""The table of rules. A rule's place here is its number."""

from starbattle.deduction.board import MOST_RULES
from starbattle.deduction.rule import Rule
from starbattle.deduction.rules import (
    confinement,
    counting,
    crowding,
    finned_count,
    full_unit,
    remainder,
    room_in_a_line,
    room_in_a_region,
    squeeze,
)

# The numbers say when each rule runs, the quickest first. Released plans depend on that order.
RUN_ORDER = {
    full_unit.RULE: 1,
    room_in_a_line.RULE: 2,
    room_in_a_region.RULE: 4,
    confinement.RULE: 5,
    squeeze.RULE: 3,
    counting.RULE: 6,
    crowding.RULE: 7,
    remainder.RULE: 8,
    finned_count.RULE: 9,
}
RULES = tuple(RUN_ORDER)
"""The easiest first."""

assert len(RULES) <= MOST_RULES, "make room on the board for more"
_NUMBERS = {rule.name: number for number, rule in enumerate(RULES)}


def rule_set(*names: str) -> int:
    """These rules, as kernels take them."""
    return sum(1 << _NUMBERS[name] for name in names)


def rules_in(rules: int) -> list[Rule]:
    return [rule for number, rule in enumerate(RULES) if rules >> number & 1]


def up_to_level(level: int) -> int:
    return rule_set(*(rule.name for rule in RULES if rule.level <= level))


QUICK = up_to_level(2)
"""The rules that are quick enough to run after every move or branch."""
