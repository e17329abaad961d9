"""Prints the public surface of the Sevens that is installed, as JSON. Any release can run it.

    surface.py names SOURCE    the public names: each `__all__`, and those in SOURCE's manual
    surface.py facts NAME...   what callers can rely on, by kind, as lines of text

A later version is compatible if it has every fact, and requires no parameter that was not required.
"""

import ast
import dataclasses
import importlib.metadata
import inspect
import json
import os
import pkgutil
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

# The rest of the service is private, whatever its packages export to each other.
MOUNTING = [
    "sevens_service.app.create_app",
    "sevens_service.settings.Settings",
    "sevens_service.wiring.Service.open",
]
LIBRARIES = ["sevens_engine", "sevens_client", "sevens_cli"]
OPERATIONS = "sevens_client.generated.api."
LITERALS = (type(None), bool, int, float, str, tuple)


def public_names(source):
    yield from MOUNTING
    for package in LIBRARIES:
        folder = Path(pkgutil.resolve_name(package).__file__).parent
        for path in folder.rglob("*.py"):
            parts = path.relative_to(folder.parent).with_suffix("").parts
            module = ".".join(parts).removesuffix(".__init__")
            if module.startswith(OPERATIONS):
                yield module
            for node in ast.parse(path.read_text("utf-8")).body:
                if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
                    yield from (f"{module}.{name}" for name in ast.literal_eval(node.value))
    for page in (source / "README.md", *source.glob("docs/*.md"), *source.glob("examples/*.py")):
        text = page.read_text("utf-8")
        yield from re.findall(r"`(sevens_\w+(?:\.\w+)+)", text)
        for module, names in re.findall(r"from (sevens_[\w.]+) import (\w+(?:, \w+)*)", text):
            yield from (f"{module}.{name}" for name in names.split(", "))


def is_ours(value):
    return getattr(value, "__module__", "").startswith("sevens_")


def members(value):
    """The public attributes that a module or a class defines, and does not just import."""
    if inspect.ismodule(value):
        own = [n for n, v in vars(value).items() if getattr(v, "__module__", "") == value.__name__]
        names = getattr(value, "__all__", own)
    else:
        ours = filter(is_ours, value.__mro__)
        names = [name for base in ours for name in (*vars(base), *inspect.get_annotations(base))]
    return {name for name in names if not name.startswith("_")}


def describe(name, value):
    yield name
    if inspect.ismodule(value) or (inspect.isclass(value) and is_ours(value)):
        for member in members(value):
            yield from describe(f"{name}.{member}", getattr(value, member, None))
    if inspect.isclass(value) and issubclass(value, BaseException):
        yield from (f"{name} is caught as {base.__name__}" for base in value.__mro__)
    if callable(value) and is_ours(value):
        yield from parameters(name, value)


def parameters(name, function):
    with suppress(ValueError):  # A TypedDict or a plain exception has no signature.
        for place, each in enumerate(inspect.signature(function).parameters.values()):
            if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
                yield f"{name}() takes any {each.kind.description}"
                continue
            if each.kind != each.KEYWORD_ONLY:
                yield f"{name}() takes {each.name} in place {place}"
            if each.kind != each.POSITIONAL_ONLY:
                yield f"{name}() takes {each.name} by keyword"
            if each.default is each.empty:
                yield f"{name}() requires {each.name}"
            elif type(each.default) in LITERALS:
                yield f"{name}() defaults {each.name} to {each.default!r}"


def names(wanted):
    for name in wanted:
        with suppress(ImportError, AttributeError):
            yield from describe(name, pkgutil.resolve_name(name))
            module, _, last = name.rpartition(".")
            if last in getattr(pkgutil.resolve_name(module), "__all__", ()):
                yield f"{name} is in __all__"


def flags():
    import click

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


def settings():
    from sevens_service.settings import Settings

    for field in dataclasses.fields(Settings):
        variable = f"SEVENS_{field.name.upper()}"
        os.environ[variable] = "7"
        try:
            is_read = Settings.load({}) != Settings()
        except Exception as error:
            is_read = type(error).__name__ == "StartupError"
        del os.environ[variable]
        if is_read:
            yield f"{variable} defaults to {getattr(Settings(), field.name)!r}"


def codes():
    from sevens_service.problems import CODES

    return list(CODES)


def routes():
    from sevens_service.app import create_app
    from sevens_service.settings import Settings
    from sevens_service.wiring import Service

    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Service.open(Settings(data_dir=Path(folder))))
    for rule in app.url_map.iter_rules():
        yield from (f"{method} {re.sub('<.*?>', '<>', rule.rule)}" for method in rule.methods)


if __name__ == "__main__":
    if sys.argv[1] == "names":
        print(json.dumps(sorted(set(public_names(Path(sys.argv[2]))))))
    else:
        # Locust would otherwise patch the standard library for gevent, when it is imported.
        os.environ["LOCUST_SKIP_MONKEY_PATCH"] = "1"

        kinds = {"flags": flags(), "settings": settings(), "codes": codes(), "routes": routes()}
        kinds["names"] = names(sys.argv[2:])
        print(json.dumps({kind: sorted(set(facts)) for kind, facts in kinds.items()}))
