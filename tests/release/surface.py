"""Prints, as JSON, what the installed Sevens offers of all that a release's manual shows.

    surface.py SOURCE    where SOURCE is that release's checkout; any version can run it

Each fact is a line of text. A later version is compatible if it has every fact of the release,
and requires nothing new.
"""

import importlib.metadata
import inspect
import json
import os
import pkgutil
import re
import sys
from contextlib import suppress
from pathlib import Path

import click

LIBRARIES = ["sevens_engine", "sevens_client"]
FOR_CONTRIBUTORS = {"architecture.md"}


class Manual:
    """The code in a release's README, docs and examples."""

    def __init__(self, source):
        pages = source / "README.md", *source.glob("docs/*.md")
        prose = "\n".join(p.read_text("utf-8") for p in pages if p.name not in FOR_CONTRIBUTORS)
        spans = re.findall(r"^```python\n.*?^```$|`[^`\n]+`", prose, re.M | re.S)
        examples = [example.read_text("utf-8") for example in source.glob("examples/*.py")]
        self.code = "\n".join(spans + examples)
        self.words = set(re.findall(r"[.`]([A-Za-z]\w*)", self.code))
        self.attributes = set(re.findall(r"\.([A-Za-z]\w*)", self.code))
        self.calls = set(re.findall(r"(\w+)\(", self.code))
        self.keywords = set(re.findall(r"(\w+)=", self.code))

    def names(self):
        """The names that it gives in full or imports, and the libraries' exports that it cites."""
        for module, name in re.findall(r"\b(sevens_[\w.]+)[.:](\w+)", self.code):
            yield f"{module}.{name}"
        for module, names in re.findall(r"from (sevens_[\w.]+) import (\w+(?:, \w+)*)", self.code):
            yield from (f"{module}.{name}" for name in names.split(", "))
        for library in LIBRARIES:
            exports = self.words.intersection(pkgutil.resolve_name(library).__all__)
            yield from (f"{library}.{name}" for name in exports)

    def describe(self, name, value):
        yield name
        if inspect.ismodule(value):
            for member in self.words.intersection(getattr(value, "__all__", ())):
                yield from self.describe(f"{name}.{member}", getattr(value, member))
        if not str(getattr(value, "__module__", "")).startswith("sevens_"):
            return
        if inspect.isclass(value):
            for member in self.attributes.intersection(dir(value)):
                yield from self.describe(f"{name}.{member}", getattr(value, member))
            if issubclass(value, Exception):
                bases = self.words.intersection(base.__name__ for base in value.__mro__)
                yield from (f"{name} is caught as {base}" for base in bases)
        if callable(value) and name.rpartition(".")[2] in self.calls:
            yield from self.parameters(name, value)

    def parameters(self, name, function):
        with suppress(ValueError):  # A TypedDict or a plain exception has no signature.
            for place, each in enumerate(inspect.signature(function).parameters.values()):
                if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
                    continue
                if each.kind != each.POSITIONAL_ONLY and each.name in self.keywords:
                    yield f"{name}() takes {each.name} by keyword"
                if each.default is each.empty:
                    which = each.name if each.kind == each.KEYWORD_ONLY else f"argument {place}"
                    yield f"{name}() requires {which}"


def names(manual):
    for name in set(manual.names()):
        try:
            value = pkgutil.resolve_name(name)
        except (ImportError, AttributeError):
            continue
        yield from manual.describe(name, value)


def flags():
    """Every flag counts as documented, since `--help` shows it."""
    [script] = importlib.metadata.entry_points(group="console_scripts", name="sevens")
    main = script.load()
    context = click.Context(main)
    commands = {f"sevens {n}": main.get_command(context, n) for n in main.list_commands(context)}
    for name, command in (commands | {"sevens": main}).items():
        yield name
        for each in command.params:
            is_option = isinstance(each, click.Option)
            for flag in (*each.opts, *each.secondary_opts) if is_option else ["ARGUMENT"]:
                yield f"{name} {flag}"
                yield from (f"{name} {flag} {value}" for value in getattr(each.type, "choices", ()))
                if each.multiple:
                    yield f"{name} {flag} repeats"
                if each.envvar:
                    yield f"{name} {flag} reads {each.envvar}"
                if each.required:
                    yield f"{name} requires {flag}"


if __name__ == "__main__":
    # Locust would otherwise patch the standard library for gevent, when it is imported.
    os.environ["LOCUST_SKIP_MONKEY_PATCH"] = "1"
    facts = {"names": names(Manual(Path(sys.argv[1]))), "flags": flags()}
    print(json.dumps({kind: sorted(set(lines)) for kind, lines in facts.items()}))
