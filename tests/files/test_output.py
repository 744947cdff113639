import os
import resource
import stat
import subprocess
import sys

import pytest

from hsgd_files import FigureFile, OutputError, OutputFile


def test_nothing_is_made_before_the_write_and_the_mode_is_kept(tmp_path):
    path = tmp_path / "page.html"
    page = OutputFile(path)
    assert not list(tmp_path.iterdir())
    page.write("η ≤ 1")
    path.chmod(0o640)
    OutputFile(path).write("η ≥ 1")
    assert (path.read_text("utf-8"), stat.S_IMODE(path.stat().st_mode)) == ("η ≥ 1", 0o640)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", [".", "missing/page", "file/page", "loop", "x" * 300])
def test_a_bad_target_is_refused_at_once(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OutputError, match=f"cannot write {tmp_path / name}: "):
        OutputFile(tmp_path / name)


def test_a_figure_needs_a_known_format(tmp_path):
    with pytest.raises(OutputError, match="end its name in"):
        FigureFile(tmp_path / "figure.doc")


def test_a_failed_write_names_the_file_and_keeps_the_old_one(tmp_path):
    path = tmp_path / "page"
    path.write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        with pytest.raises(OutputError, match=f"cannot write {path}: File too large"):
            OutputFile(path).write("new" * 10)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_links_and_pipes_are_written_through(tmp_path):
    link, pipe = tmp_path / "link", tmp_path / "pipe"
    link.symlink_to("real")
    OutputFile(link).write("linked")
    assert link.is_symlink()
    assert (tmp_path / "real").read_text() == "linked"
    os.mkfifo(pipe)
    output = OutputFile(pipe)  # This must not wait for a reader.
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        output.write("piped")
        assert reader.read() == "piped"
    assert pipe.is_fifo()


def test_a_redirected_standard_output_keeps_what_is_printed_around_it(tmp_path):
    script = "from hsgd_files import OutputFile; print(1); OutputFile('/dev/stdout').write('2'); print(3)"
    with (tmp_path / "log").open("w") as log:
        subprocess.run([sys.executable, "-c", script], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "1\n23\n"
