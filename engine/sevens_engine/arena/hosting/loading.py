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
from sevens_engine.arena.hosting.imports import PRIVATE, RESERVED, ImportScope, scope_of
from sevens_engine.arena.hosting.players import ScopedBot
from sevens_engine.arena.hosting.process_bots import IsolatedBot, ProcessBot, Program
from sevens_engine.bots import BUILT_IN, Bot

PROGRAM = "exec:"
FORMS = f"{', '.join(BUILT_IN)}, file.py:function, module:function or {PROGRAM}COMMAND"
"""The ways to name a bot, for help and errors. A class may stand in a function's place."""

_loaded: dict[tuple[ModuleType, str], Bot] = {}


def load_bot(
    spec: str, *, isolated: bool = False, move_ms: int | None = None, output: Path | None = None
) -> Bot:
    """The bot that `spec` names. Give it to `new_player` for each seat and game that it plays.

    `spec` is a built-in's name, `file.py:name`, `module:name` or `exec:COMMAND`. The name is of a
    function, or of a class whose instances are callable or have a method `choose`. A file is run
    once a process, and its bots get the modules beside it, whatever other bots have imported.

    A program always runs in processes of its own, and a Python bot does with `isolated` or
    `move_ms`, which limits the time for a move. Whatever such a bot prints goes to standard error,
    or to the end of the file `output`. Nothing starts until `check_bot` or `new_player`.

    Raises `BadBot` with the cause.
    """
    if spec in BUILT_IN:
        return BUILT_IN[spec]
    if spec.startswith(PROGRAM):
        return Program(_command(spec.removeprefix(PROGRAM)), move_ms, output)
    # The last colon, since a Windows path has one of its own.
    source, _, name = spec.rpartition(":")
    if not source or not name.isidentifier():
        if spec.endswith(".py"):
            raise BadBot(f"Name the function in the file too, as in {spec}:choose.")
        raise BadBot(f"{spec!r} is not a bot. Give {FORMS}.")
    if isolated or move_ms is not None:
        return IsolatedBot(spec, move_ms, output)
    try:
        module, scope = _run_file(Path(source)) if source.endswith(".py") else _import(source)
    except BadBot:
        raise
    except (Exception, SystemExit) as error:
        raise BadBot(f"Loading {source} raised {describe(error)}") from error
    if not hasattr(module, name):
        raise BadBot(f"{source} has no function `{name}`.{_offer(module)}")
    target = checked_bot(getattr(module, name), spec)
    if not scope.owns(module.__name__):
        return ScopedBot(target, None) if inspect.isclass(target) else target
    return _loaded.setdefault((module, name), ScopedBot(target, scope))


def check_bot(bot: Bot) -> None:
    """Start a bot that runs in its own process, to see that it loads. Raises `BadBot` if not."""
    try:
        if isinstance(bot, ProcessBot):
            bot.check()
    except BotFault as fault:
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
    if inspect.iscoroutinefunction(choose):
        raise BadBot(f"{name} is async, and a bot is a plain function.")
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


def _command(line: str) -> list[str]:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise BadBot(f"The command {line!r} cannot be read: {error}.") from None
    if not words:
        raise BadBot(f"Give a command after {PROGRAM}, as in '{PROGRAM}node bot.js'.")
    if not shutil.which(words[0]):
        hint = " Make that file executable, and give its path." * Path(words[0]).is_file()
        raise BadBot(f"There is no program {words[0]}.{hint}")
    return words


def _run_file(path: Path) -> tuple[ModuleType, ImportScope]:
    if not path.is_file():
        raise BadBot(f"There is no file {path}.")
    path = path.resolve()
    packages: list[Path] = []
    for folder in path.parents:
        if not (folder / "__init__.py").is_file() or "." in folder.name or folder.name in RESERVED:
            break
        packages.insert(0, folder)
    scope = scope_of(path.parent, *(top.parent for top in packages[:1]))
    with scope:
        package = ""
        for folder in packages:
            package = f"{package}.{folder.name}".lstrip(".")
            module = scope.run_file(package, folder / "__init__.py")
        if not packages:
            # Any folder serves as a package, under a name that hides no other module.
            package = f"{PRIVATE}{sha256(bytes(path.parent)).hexdigest()[:12]}"
            scope.add_package(package, path.parent)
        if not packages or path.name != "__init__.py":
            module = scope.run_file(f"{package}.{path.stem.replace('.', '_')}", path)
    return module, scope


def _import(name: str) -> tuple[ModuleType, ImportScope]:
    parts = name.split(".")
    if not all(part.isidentifier() for part in parts):
        raise BadBot(f"{name!r} is neither a module's name nor a file that ends in .py.")
    # Its own folder counts too, so that `old.bot` and `new.bot` share nothing.
    here = Path.cwd()
    folder = here.joinpath(*parts)
    folder = folder if folder.is_dir() else folder.parent
    scope = scope_of(here, folder) if folder != here and folder.is_dir() else scope_of(here)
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
