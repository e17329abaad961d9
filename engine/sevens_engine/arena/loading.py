"""Finding the function that a BOT argument names."""

import inspect
import sys
from hashlib import sha256
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType

from sevens_engine.arena.errors import BadBot, describe
from sevens_engine.bots import BUILT_IN, Bot


def load_bot(spec: str) -> Bot:
    """The bot that a built-in name, `file.py:function` or `module:function` stands for.

    This runs the file or imports the module, once a process. Raises `BadBot` with the cause.
    """
    if spec in BUILT_IN:
        return BUILT_IN[spec]
    # The last colon, since a Windows path has one of its own.
    source, _, function = spec.rpartition(":")
    if not source or not function.isidentifier():
        if spec.endswith(".py"):
            raise BadBot(f"Name the function in the file too, as in {spec}:choose.")
        raise BadBot(
            f"{spec!r} is not a bot. Give {', '.join(BUILT_IN)}, "
            "file.py:function or module:function."
        )
    try:
        module = _run_file(Path(source)) if source.endswith(".py") else _import(source)
    except BadBot:
        raise
    except (Exception, SystemExit) as error:
        raise BadBot(f"Loading {source} raised {describe(error)}") from error
    if not hasattr(module, function):
        raise BadBot(f"{source} has no function `{function}`.{_offer(module)}")
    return checked_bot(getattr(module, function), spec)


def checked_bot(bot: object, name: str) -> Bot:
    """The bot itself, if it can be called with a view. Raises `BadBot` if not."""
    if not callable(bot):
        raise BadBot(f"{name} is of type {type(bot).__name__}, and a bot is a function.")
    if inspect.iscoroutinefunction(bot):
        raise BadBot(f"{name} is async, and a bot is a plain function.")
    try:
        inspect.signature(bot).bind("view")
    except TypeError:
        raise BadBot(f"{name} must take one argument, its seat's view.") from None
    except ValueError:
        pass  # A function written in C may have no signature to check.
    return bot


def _run_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise BadBot(f"There is no file {path}.")
    path = path.resolve()
    # Named by its whole path, so that two files called bot.py differ, and random.py hides nothing.
    name = f"sevens_bot_{sha256(bytes(path)).hexdigest()[:12]}"
    if name not in sys.modules:
        _allow_imports_from(path.parent)
        loader = SourceFileLoader(name, str(path))
        spec = spec_from_loader(name, loader)
        assert spec
        module = sys.modules[name] = module_from_spec(spec)
        try:
            # Not through the bytecode cache, which misses a small edit made within a second.
            exec(loader.source_to_code(path.read_bytes(), path), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _import(name: str) -> ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        raise BadBot(f"{name!r} is neither a module's name nor a file that ends in .py.")
    _allow_imports_from(Path.cwd())
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise BadBot(f"There is no module {name}, installed or in this folder.") from None
        raise


def _allow_imports_from(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _offer(module: ModuleType) -> str:
    functions = [
        name
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    ]
    return f" It has: {', '.join(functions)}." if functions else ""
