"""Gives each bot its own modules, folder and random generators, although bots share a process.

While a bot's code runs, `sys.modules`, `sys.path`, the current folder and the generators are
switched to that bot's. So `import`, `open`, `pickle` and `random` work as they do in a script.
"""

import atexit
import builtins
import json
import os
import pkgutil
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from threading import RLock
from traceback import print_exc
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from sevens_engine.arena.hosting.generators import Generators

RESERVED = sys.stdlib_module_names | {"__main__", "sevens_engine", "sevens_client"}
"""The modules that no bot's file hides, so that a bot may be called random.py."""


class Scope:
    """One bot's modules, folder and generators. `with scope:` makes it the active one.

    `main` is the name of the bot's module, which also stands for `__main__`.
    """

    def __init__(self, folder: Path | str = "", path: Sequence[Path] = (), main: str = "") -> None:
        self._folder, self._main_name = str(folder), main
        self._shared_path = set(sys.path)
        # The separator tells the bot's entry from one that the process has for the same folder.
        own_path = [f"{entry}{os.sep}" for entry in path]
        self._path = sys.path + own_path
        self._main = sys.modules["__main__"]
        self._modules: dict[str, ModuleType | None] = {}
        self._origins: dict[str, str | None] = {}
        """The file of each top-level module that the bot has, imported or not."""
        for _, name, _ in pkgutil.iter_modules(own_path):
            if name not in RESERVED and (spec := PathFinder.find_spec(name, own_path)):
                self._origins[name] = spec.origin
        self._hidden: dict[str, ModuleType] = {}
        self._exit_handlers: list[partial[object]] = []
        self._builtins = vars(builtins) | {"__import__": self._import}
        self.generators = Generators()
        self.is_kept_active = False
        if path and _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)

    def __enter__(self) -> None:
        with _lock:
            self._replace(_active[-1])
            _active.append(self)

    def __exit__(self, *_: object) -> None:
        with _lock:
            last = _active[-1]
            # Not always the last, since threads and greenlets finish in any order.
            del _active[-1 if last is self else _active.index(self)]
            _active[-1]._replace(last)

    def keep_active(self) -> None:
        """Make it active until another scope takes over, which is quicker than `with` each move."""
        last, _active[-1] = _active[-1], self
        last.is_kept_active, self.is_kept_active = False, True
        self._replace(last)

    def close(self) -> None:
        """Run the handlers that the bot's code gave to `atexit`."""
        atexit.unregister(self.close)
        while self._exit_handlers:
            try:
                with self:
                    self._exit_handlers.pop()()
            except (Exception, SystemExit):
                print_exc()

    def owns(self, name: str) -> bool:
        """Whether this module is one of the bot's own."""
        return name.partition(".")[0] in self._origins

    def add_package(self, name: str, folder: Path) -> None:
        """Make a folder a package with no code. The scope must be active."""
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [str(folder)]
        self._note(spec)
        sys.modules[name] = module_from_spec(spec)

    def run_file(self, name: str, path: Path) -> ModuleType:
        """Import a file under this name, unless that is done. The scope must be active."""
        if getattr(sys.modules.get(name), "__file__", None) != str(path):
            loader = _Loader(name, str(path), self)
            spec = spec_from_file_location(name, path, loader=loader)
            assert spec
            self._note(spec)
            sys.modules[name] = module_from_spec(spec)
            loader.exec_module(sys.modules[name])
        return sys.modules[name]

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """Where to load one of the bot's own modules from. None for any other module."""
        if self is _PROCESS or name in RESERVED or (path is not None and not self.owns(name)):
            return None
        own_path = [entry for entry in sys.path if entry not in self._shared_path]
        spec = PathFinder.find_spec(name, own_path if path is None else path)
        if spec and not spec.loader and path is None:
            # A plain folder is a package only if no module anywhere has its name.
            spec = PathFinder.find_spec(name)
            spec = None if spec and spec.loader else spec
        if spec:
            self._note(spec)
            if isinstance(spec.loader, SourceFileLoader):
                spec.loader = _Loader(name, spec.loader.path, self)
        return spec

    def adopt(self, module: ModuleType) -> None:
        """Prepare one of the bot's modules, before its code runs. The scope must be active."""
        vars(module)["__builtins__"] = self._builtins
        if module.__name__ == self._main_name:
            sys.modules["__main__"] = module

    def _note(self, spec: ModuleSpec) -> None:
        self._modules[spec.name] = None
        if "." not in spec.name:
            self._origins[spec.name] = spec.origin

    def _import(self, *arguments: Any, **options: Any) -> Any:
        """`__import__` for the bot's code, which may wake from a sleep in another bot's scope."""
        with _lock, self:
            module = builtins.__import__(*arguments, **options)
            self.generators.seed_new_libraries()
        if module is atexit:
            # At the process's exit, a handler would no longer be in the bot's folder.
            return SimpleNamespace(register=self._at_exit, unregister=self._not_at_exit)
        return module

    def _at_exit(self, handler: Callable[..., object], /, *args: Any, **keywords: Any) -> object:
        atexit.register(self.close)
        self._exit_handlers.append(partial(handler, *args, **keywords))
        return handler

    def _not_at_exit(self, handler: object) -> None:
        self._exit_handlers = [each for each in self._exit_handlers if each.func != handler]

    def _replace(self, last: "Scope") -> None:
        """Put away what the last scope has in the process, and bring out this one's."""
        if last is self:
            return
        modules = sys.modules
        for name in last._modules:
            last._modules[name] = modules.pop(name, None)
        if last._hidden:
            modules.update(last._hidden)
            last._hidden.clear()

        if not modules.keys().isdisjoint(self._origins):
            self._hide_namesakes()
        for name, module in self._modules.items():
            if module:
                modules[name] = module
        last._main, modules["__main__"] = modules["__main__"], self._main

        self.generators.replace(last.generators)
        last._path, sys.path = sys.path, self._path
        try:
            last._folder = os.getcwd()  # noqa: PTH109
            if self._folder != last._folder:
                os.chdir(self._folder)
        except FileNotFoundError:  # One of the two folders has been deleted.
            if os.path.isdir(self._folder):  # noqa: PTH112
                os.chdir(self._folder)

    def _hide_namesakes(self) -> None:
        """Put away the process's modules that have the names of the bot's own."""
        modules = sys.modules
        for top in modules.keys() & self._origins:
            if top in self._modules or getattr(modules[top], "__file__", "") != self._origins[top]:
                for name in [name for name in modules if name.partition(".")[0] == top]:
                    self._hidden[name] = modules.pop(name)


_PROCESS = Scope()
"""The scope of the code that is no bot's."""
_PROCESS.generators = Generators(random)
_lock = RLock()
_active = [_PROCESS]
"""The scopes whose code is running. The last is the active one."""


@contextmanager
def scope_restored() -> Iterator[Scope]:
    """Yield the active scope, and make it active again after any calls of `keep_active`."""
    outer = _active[-1]
    try:
        yield outer
    finally:
        outer.keep_active()


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> Any:
        return _active[-1].find_spec(name, path)


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, scope: Scope) -> None:
        super().__init__(name, path)
        self._scope = scope

    def get_code(self, fullname: str) -> CodeType:
        # Not through the bytecode cache, which misses a small edit made within a second.
        data = self.get_data(self.path)
        encoding = json.detect_encoding(data)  # PowerShell's `>` writes UTF-16.
        source = data if encoding.startswith("utf-8") else data.decode(encoding)
        return compile(source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        self._scope.adopt(module)
        super().exec_module(module)
