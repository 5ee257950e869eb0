import errno
import os
import stat
import subprocess
import sys

import pytest

from rconformal._storage.atomic import write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="Windows has other permissions and links")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "x").write_bytes(b"old")
    return tmp_path / "x"


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_an_interruption_leaves_the_old_file_and_nothing_else(error, old):
    def parts():
        yield b"new" * 10_000
        raise error

    with pytest.raises(type(error)):
        write_atomically(old, parts())
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_process_that_dies_leaves_the_old_file(old):
    script = (
        "import os, pathlib; from rconformal._storage.atomic import write_atomically\n"
        "write_atomically(pathlib.Path('x'), (b'new' * n or os._exit(9) for n in (10_000, 0)))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=old.parent).returncode == 9
    assert old.read_bytes() == b"old"


@posix
def test_a_new_file_has_the_permissions_that_open_gives(old):
    write_atomically(old.with_name("new"), [b"new"])
    assert old.with_name("new").stat().st_mode == old.stat().st_mode


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_permissions_even_while_it_is_written(mode, old):
    def parts():
        assert {stat.S_IMODE(each.stat().st_mode) for each in old.parent.iterdir()} == {mode}
        yield b"new"

    old.chmod(mode)
    write_atomically(old, parts())
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", mode)


def test_a_protected_file_is_not_replaced(old, monkeypatch):
    # Root may write anything, so a real protection would not show.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(PermissionError):
        write_atomically(old, [b"new"])
    assert old.read_bytes() == b"old"


@posix
def test_a_link_is_followed(old):
    link = old.with_name("link")
    link.symlink_to(old)
    write_atomically(link, [b"new"])
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


def test_errors_name_the_path_that_was_given(tmp_path):
    with pytest.raises(FileNotFoundError, match="model'"):
        write_atomically(tmp_path / "missing" / "model", [b"new"])
    with pytest.raises(ValueError, match="is a folder"):
        write_atomically(tmp_path, [b"new"])
