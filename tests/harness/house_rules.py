"""A Hypothesis strategy for house rules, made from their declarations."""

from hypothesis import strategies as st

from sevens_engine import HouseRules
from sevens_engine.errors import RuleConflict
from sevens_engine.rules import HOUSE_RULES

SHORT_MATCH = {"hands_to_win": 2, "hands_to_play": 3, "points_limit": 6}


def house_rules(**highest):
    """Every rule by name, in a combination that is allowed. `highest` caps the numbers named."""

    def values(label, rule):
        drawn = st.sampled_from(
            [value for value in rule.values if label not in highest or value <= highest[label]]
        )
        return st.none() | drawn if rule.default is None else drawn

    drawn = {label: values(label, rule) for label, rule in HOUSE_RULES.items()}
    return st.fixed_dictionaries(drawn).filter(_go_together)


def _go_together(rules):
    try:
        HouseRules(**rules)
    except RuleConflict:
        return False
    return True
