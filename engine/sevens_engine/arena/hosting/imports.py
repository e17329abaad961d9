"""Gives each bot its own modules, although bots share a process and names such as `brain`.

While a bot's code runs, `sys.modules` and `sys.path` are switched to that bot's. Its modules keep
their real names, so `importlib`, `pickle` and changes to `sys.path` work as they do in a script.
"""

import builtins
import json
import os
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from threading import RLock
from types import CodeType, ModuleType
from typing import Any

from sevens_engine.arena.hosting import seeding

RESERVED = sys.stdlib_module_names | {"__main__", "sevens_engine", "sevens_client"}
"""The modules that no bot's file hides, so that a bot may be called random.py."""
PRIVATE = "sevens_bot_"
"""Starts the name of a package that is made for one folder, and so need not be switched."""

_lock = RLock()
_entered: list["ImportScope"] = []
"""The scopes whose code is running. The last is in force."""


class ImportScope:
    """The modules of the bots in one folder. `with scope:` puts them in force."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._shared_path = set(sys.path)
        # The separator tells the bot's entry from one that the process has for the same folder.
        own_path = [f"{folder}{os.sep}" for folder in folders]
        self._path = sys.path + own_path
        self._modules: dict[str, ModuleType | None] = {}
        self._origins: dict[str, str | None] = {}
        """The file of each top-level module that the bot has, imported or not."""
        for _, name, _ in pkgutil.iter_modules(own_path):
            if name not in RESERVED and (spec := PathFinder.find_spec(name, own_path)):
                self._origins[name] = spec.origin
        self._hidden: dict[str, ModuleType] = {}
        self.pinned = False
        self.builtins = vars(builtins) | {"__import__": self._import}

    def __enter__(self) -> None:
        with _lock:
            if _entered:
                _entered[-1]._switch_out()
            _entered.append(self)
            self._switch_in()

    def __exit__(self, *_: object) -> None:
        with _lock:
            _entered[-1]._switch_out()
            # Not always the last, since threads and greenlets finish in any order.
            del _entered[-1 if _entered[-1] is self else _entered.index(self)]
            if _entered:
                _entered[-1]._switch_in()

    @contextmanager
    def pin(self) -> Iterator[None]:
        """Keep it in force while no other bot runs, which spares switching for each move."""
        with self:
            self.pinned = True
            try:
                yield
            finally:
                self.pinned = False

    def owns(self, name: str) -> bool:
        """Whether this module is one of the bot's own."""
        return name.partition(".")[0] in self._origins or name.startswith(PRIVATE)

    def add_package(self, name: str, folder: Path) -> None:
        """Make a folder a package with no code, unless that is done. The scope must be in force."""
        if name not in sys.modules:
            spec = ModuleSpec(name, None)
            spec.submodule_search_locations = [str(folder)]
            self._note(spec)
            sys.modules[name] = module_from_spec(spec)

    def run_file(self, name: str, path: Path) -> ModuleType:
        """Import a file under this name, unless that is done. The scope must be in force."""
        if getattr(sys.modules.get(name), "__file__", None) != str(path):
            spec = spec_from_file_location(name, path, loader=_Loader(name, str(path), self))
            assert spec
            assert spec.loader
            self._note(spec)
            sys.modules[name] = module_from_spec(spec)
            try:
                spec.loader.exec_module(sys.modules[name])
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """Where to load one of the bot's own modules from. None for any other module."""
        if name in RESERVED or (path is not None and not self.owns(name)):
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

    def _note(self, spec: ModuleSpec) -> None:
        if not spec.name.startswith(PRIVATE):
            self._modules[spec.name] = None
            if "." not in spec.name:
                self._origins[spec.name] = spec.origin

    def _import(self, *arguments: Any, **options: Any) -> ModuleType:
        """`__import__` for the bot's code, which may wake from a sleep in another bot's scope."""
        with _lock, self:
            module = builtins.__import__(*arguments, **options)
        seeding.seed_numpy_if_new()
        return module

    def _switch_in(self) -> None:
        modules = sys.modules
        self._outer_path, sys.path = sys.path, self._path
        for top in modules.keys() & self._origins:
            if top in self._modules or getattr(modules[top], "__file__", "") != self._origins[top]:
                for name in [name for name in modules if name.partition(".")[0] == top]:
                    self._hidden[name] = modules.pop(name)
        for name, module in self._modules.items():
            if module:
                modules[name] = module

    def _switch_out(self) -> None:
        self._path, sys.path = sys.path, self._outer_path
        for name in self._modules:
            self._modules[name] = sys.modules.pop(name, None)
        if self._hidden:
            sys.modules.update(self._hidden)
            self._hidden.clear()


@cache
def scope_of(*folders: Path) -> ImportScope:
    """The one scope of the bots whose modules are in these folders, searched in this order."""
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    return ImportScope(folders)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> Any:
        return _entered[-1].find_spec(name, path) if _entered else None


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, scope: ImportScope) -> None:
        super().__init__(name, path)
        self._scope = scope

    def get_code(self, fullname: str) -> CodeType:
        # Not through the bytecode cache, which misses a small edit made within a second.
        data = self.get_data(self.path)
        encoding = json.detect_encoding(data)  # PowerShell's `>` writes UTF-16.
        source = data if encoding.startswith("utf-8") else data.decode(encoding)
        return compile(source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._scope.builtins
        super().exec_module(module)
