"""How many ordinary wordings of a rule are checked with no model, and how many look-alikes become a false rule.

Usage: python benchmarks/wordings.py
"""

from pathlib import Path

import yaml

from wakeful.cognition.language.instructions import read_instructions


def is_checked(message: str, keeps: str, breaks: str) -> bool:
    checks = [check for instruction in read_instructions(message) for check in instruction.checks]
    return any(check.problem(breaks) for check in checks) and not any(check.problem(keeps) for check in checks)


def main() -> None:
    wordings = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    checkable = [rule for rule in wordings["rules"] if rule[1:]]
    missed = [rule[0] for rule in checkable if not is_checked(*rule)]
    others = [*wordings["lookalikes"], *(rule[0] for rule in wordings["rules"] if not rule[1:])]
    false = [message for message in others if read_instructions(message)]
    print(f"checked: {len(checkable) - len(missed)} of {len(checkable)}", *missed, sep="\n  missed: ")
    print(f"false rules: {len(false)} of {len(others)}", *false, sep="\n  false: ")


if __name__ == "__main__":
    main()
