"""A command-line flag for each house rule, built from the engine's declarations."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from sevens_cli.flags import Decorator, flag, int_option
from sevens_engine.errors import Malformed, RuleConflict
from sevens_engine.rules import HOUSE_RULES, HouseRules, Rule
from sevens_engine.text import printable


def rule_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags to a command, which receives them as one checked argument, `rules`."""

    @wraps(command)
    def with_rules(**options: Any) -> None:
        try:
            rules = HouseRules(**{name: options.pop(name) for name in HOUSE_RULES})
        except RuleConflict as conflict:
            message = re.sub("|".join(conflict.rules), lambda rule: flag(rule[0]), str(conflict))
            raise click.UsageError(message) from None
        except Malformed as error:
            raise click.UsageError(printable(str(error))) from None
        command(rules=rules, **options)

    for name, rule in reversed(HOUSE_RULES.items()):
        _option(flag(name), rule)(with_rules)
    return with_rules


def _option(name: str, rule: Rule) -> Decorator:
    shared = {"help": rule.description, "default": rule.default, "show_default": True}
    if isinstance(rule.values, range):
        return int_option(name, rule.values[0], rule.values[-1], **shared)
    if rule.is_card:  # A card has many spellings, so the engine checks it.
        return click.option(name, metavar="CARD", **shared)
    return click.option(name, type=click.Choice(rule.values), **shared)
