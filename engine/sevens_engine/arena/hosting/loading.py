"""Finding the bot that a BOT argument names."""

import inspect
import shlex
import shutil
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from sevens_engine.arena.errors import BadBot, BotFault, describe
from sevens_engine.arena.hosting.players import ScopedBot
from sevens_engine.arena.hosting.process_bots import IsolatedBot, ProcessBot, Program
from sevens_engine.arena.hosting.scopes import RESERVED, Scope
from sevens_engine.bots import BUILT_IN, Bot
from sevens_engine.bots.own import OwnBot

PROGRAM = "exec:"
FORMS = f"{', '.join(BUILT_IN)}, file.py:function, module:function or {PROGRAM}COMMAND"
"""The ways to name a bot, for help and errors. A class may stand in a function's place."""


def load_bot(
    spec: str,
    *,
    isolated: bool = False,
    move_ms: int | None = None,
    output: Path | None = None,
    folder: Path | None = None,
) -> Bot:
    """The bot that `spec` names. Give it to `new_player` for each seat and game that it plays.

    `spec` is a built-in's name, `file.py:name`, `module:name` or `exec:COMMAND`, as seen from
    `folder`, which is the current one by default. The name is of a function, or of a class whose
    instances are callable or have a method `choose`. Each call runs the file afresh. A Python bot
    gets the modules beside its file, and runs with that folder as the current one.

    A program always runs in processes of its own, and a Python bot does with `isolated` or
    `move_ms`, which limits the time for a move. Whatever such a bot prints goes to standard error,
    or to the end of the file `output`. Nothing starts until `check_bot` or `new_player`.

    Raises `BadBot` with the cause.
    """
    if spec in BUILT_IN:
        return BUILT_IN[spec]
    folder = (folder or Path()).resolve()
    if spec.startswith(PROGRAM):
        return Program(_command(spec.removeprefix(PROGRAM), folder), folder, move_ms, output)
    # The last colon, since a Windows path has one of its own.
    source, _, name = spec.rpartition(":")
    if not source or not name.isidentifier():
        if spec.endswith(".py"):
            raise BadBot(f"Name the function in the file too, as in {spec}:choose.")
        raise BadBot(f"{spec!r} is not a bot. Give {FORMS}.")
    if isolated or move_ms is not None:
        return IsolatedBot(spec, folder, move_ms, output)
    try:
        module, scope = (_run_file if source.endswith(".py") else _import)(source, folder)
    except BadBot:
        raise
    except (Exception, SystemExit) as error:
        raise BadBot(f"Loading {source} raised {describe(error)}") from error
    if not hasattr(module, name):
        raise BadBot(f"{source} has no function `{name}`.{_offer(module)}")
    return ScopedBot(checked_bot(getattr(module, name), spec), scope)


def check_bot(bot: OwnBot) -> None:
    """Start a bot that runs in its own process, to see that it loads. Raises `BadBot` if not."""
    if isinstance(bot, ProcessBot):
        try:
            bot.check()
        except BotFault as fault:
            bot.close()
            raise BadBot(fault.cause) from None


def checked_bot(bot: Any, name: str) -> Bot:
    """The function or class itself, if it can be asked for a move. Raises `BadBot` if not."""
    if not callable(bot):
        raise BadBot(f"{name} is of type {type(bot).__name__}, and a bot is a function or a class.")
    choose, arguments = bot, ["view"]
    if inspect.isclass(bot):
        method = "__call__" if "__call__" in dir(bot) else "choose"
        choose = getattr(bot, method, None)
        if not callable(choose):
            raise BadBot(f"{name} needs a method `choose(self, view)` or `__call__(self, view)`.")
        if not _accepts(bot, []):
            raise BadBot(f"{name} is made with no arguments, so its `__init__` must need none.")
        arguments += ["self"] * inspect.isfunction(inspect.getattr_static(bot, method))
    if not _accepts(choose, arguments):
        raise BadBot(f"{name} must take one argument, its seat's view.")
    checked: Bot = bot
    return checked


def _accepts(function: Any, arguments: list[str]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:
        pass  # A function written in C may have no signature to check.
    return True


def _command(line: str, folder: Path) -> list[str]:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise BadBot(f"The command {line!r} cannot be read: {error}.") from None
    if not words:
        raise BadBot(f"Give a command after {PROGRAM}, as in '{PROGRAM}node bot.js'.")
    if not shutil.which(folder / words[0] if "/" in words[0] else words[0]):
        hint = " Make that file executable, and give its path." * (folder / words[0]).is_file()
        raise BadBot(f"There is no program {words[0]}.{hint}")
    return words


def _run_file(source: str, here: Path) -> tuple[ModuleType, Scope]:
    if not (here / source).is_file():
        raise BadBot(f"There is no file {source}.")
    path = (here / source).resolve()
    packages: list[Path] = []
    for folder in path.parents:
        if not (folder / "__init__.py").is_file() or "." in folder.name or folder.name in RESERVED:
            break
        packages.insert(0, folder)
    # Any folder serves as a package, under a name that hides no other module.
    parts = [folder.name for folder in packages] or [
        f"sevens_bot_{sha256(bytes(path.parent)).hexdigest()[:12]}"
    ]
    if not packages or path.name != "__init__.py":
        parts.append(path.stem.replace(".", "_"))
    name = ".".join(parts)
    scope = Scope(path.parent, [path.parent, *(top.parent for top in packages[:1])], name)
    with scope:
        for depth, folder in enumerate(packages, start=1):
            scope.run_file(".".join(parts[:depth]), folder / "__init__.py")
        if not packages:
            scope.add_package(parts[0], path.parent)
        return scope.run_file(name, path), scope


def _import(name: str, here: Path) -> tuple[ModuleType, Scope]:
    parts = name.split(".")
    if not all(part.isidentifier() for part in parts):
        raise BadBot(f"{name!r} is neither a module's name nor a file that ends in .py.")
    # Its own folder counts too, so that `old.bot` and `new.bot` share nothing.
    inner = here.joinpath(*parts)
    is_package = (inner / "__init__.py").is_file()
    folder = inner if is_package else inner.parent if inner.parent.is_dir() else here
    scope = Scope(folder, [here, folder], name)
    try:
        with scope:
            return import_module(name), scope
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise BadBot(f"There is no module {name}, installed or in this folder.") from None
        raise


def _offer(module: ModuleType) -> str:
    functions = [
        name
        for name, function in vars(module).items()
        if (inspect.isfunction(function) or inspect.isclass(function))
        and function.__module__ == module.__name__
        and not name.startswith("_")
    ]
    return f" It has: {', '.join(sorted(functions))}." if functions else ""
