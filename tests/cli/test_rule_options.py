"""The house-rule flags follow from the engine's declarations."""

from dataclasses import dataclass

import click
import pytest
from click.testing import CliRunner

from sevens_cli import main, rule_options
from sevens_engine.rules import HOUSE_RULES, HouseRules, Rule


@pytest.mark.parametrize("command", ["play", "arena"])
def test_each_house_rule_has_a_flag_with_its_default(command):
    options = main.get_command(click.Context(main), command).params
    defaults = {option.name: option.default for option in options}
    assert HouseRules(**{name: defaults[name] for name in HOUSE_RULES}) == HouseRules()


def test_a_new_house_rule_gets_a_checked_flag(monkeypatch):
    @dataclass(frozen=True)
    class RulesWithJokers(HouseRules):
        joker_count: int = 0

    monkeypatch.setitem(HOUSE_RULES, "joker_count", Rule(0, range(3), "Jokers in the pack.", ""))
    monkeypatch.setattr(rule_options, "HouseRules", RulesWithJokers)

    @click.command()
    @rule_options.rule_options
    def show(rules):
        click.echo(rules.changed())

    def run(*flags):
        return CliRunner().invoke(show, flags)

    assert run().stdout == "{}\n"
    assert run("--joker-count=2", "--opening-card=7h").stdout == (
        "{'opening_card': '7H', 'joker_count': 2}\n"
    )
    assert run("--joker-count=3").exit_code == 2
    assert "Jokers in the pack." in run("--help").stdout
