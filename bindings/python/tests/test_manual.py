"""The examples in the manual run, and the names in it exist."""

import fnmatch
import inspect
import re

import mannequins

import throng
import throng.compat.live2d as compat

DOCS = mannequins.ROOT / "docs"
MOVING = (DOCS / "from-live2d-py.md").read_text()


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```(\w+)\n(.*?)```", (DOCS / "python.md").read_text() + MOVING, re.DOTALL)
    assert {language for language, _ in blocks} == {"python"}
    exec("\n".join(code for _, code in blocks), {})  # noqa: S102
    assert (tmp_path / "crowd.png").exists()


def column(heading, number):
    """The pieces of code in a column of the table under a heading."""
    section = MOVING.split(f"# {heading}\n")[1].split("\n#")[0]
    cells = [line.split("|")[1 + number] for line in section.splitlines() if line.startswith("|")]
    pieces = re.findall(r"`(.*?)`", "".join(cells))
    assert pieces
    return pieces


def names_in(owner, package, path=""):
    """The dotted paths of the public modules, classes and members below a package."""
    for name, member in inspect.getmembers(owner):
        if name[0] != "_":
            yield f"{path}.{name}"
            is_own_module = inspect.ismodule(member) and member.__name__ == f"{owner.__name__}.{name}"
            if is_own_module or (inspect.isclass(member) and member.__module__.startswith(package)):
                yield from names_in(member, package, f"{path}.{name}")


def missing(pieces, package):
    names = list(names_in(package, package.__name__))
    patterns = (piece.replace("…", "*") for piece in pieces if "=" not in piece)
    return [pattern for pattern in patterns if not fnmatch.filter(names, f"*.{pattern}")]


def test_the_new_imports_work():
    exec("\n".join(column("From live2d-py", 1)), {})  # noqa: S102


def test_every_counterpart_exists():
    assert missing(column("Counterparts", 1), compat) == []
    assert missing(column("Counterparts", 2), throng) == []
