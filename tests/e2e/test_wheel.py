"""The wheel and an install from a git URL, each in a new environment outside the checkout."""

import io
import json
import lzma
import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT

pytestmark = [pytest.mark.heavy, pytest.mark.foreign_host]

TOOLCHAIN = ROOT / "build-wheel/toolchain"
# Builds need ccache's real folder, which the errkb fixture hides.
CACHE = {"XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")}
SYSTEM_LIBRARY = re.compile(r"(ld-linux-x86-64|lib(c|m|dl|rt|util|pthread|gcc_s))\.so\.\d")
THREE_CALLS = """
import json, pathlib, errkb
verdict = errkb.diagnose(pathlib.Path("job"))
print(json.dumps([
    errkb.match("fatal: refusing to merge unrelated histories")[0].id,
    [verdict.sub_domain, list(verdict.ranks)],
    [[hit.line, hit.id] for hit in errkb.scan(pathlib.Path("job/node-02.log"))][:1],
]))
"""
THREE_ANSWERS = ["git/unrelated-histories", ["gpu_memory", [1]], [[2, "cuda/out-of-memory"]]]


def attempt(*command, **variables):
    """Runs with nothing that points at the checkout."""
    hidden = ("ERRKB_LIBRARY", "PYTHONPATH", "LD_LIBRARY_PATH")
    inherited = {name: value for name, value in os.environ.items() if name not in hidden}
    return subprocess.run(command, env=inherited | variables, capture_output=True, text=True)


def run(*command, **variables):
    done = attempt(*command, **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Installation:
    def __init__(self, folder, source, **variables):
        run(sys.executable, "-m", "venv", folder)
        self.python, self.command = folder / "bin/python", folder / "bin/errkb"
        run(self.python, "-m", "pip", "install", source, **variables)
        (self.package,) = folder.resolve().glob("lib/*/site-packages/errkb")
        self.library, self.program = self.package / "liberrkb.so", self.package / "bin/errkb"


@pytest.fixture(scope="module")
def wheel():
    return Path(run(ROOT / "scripts/wheel", **CACHE).strip())


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("from wheel"), wheel, PIP_NO_INDEX="1")


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    folder = tmp_path_factory.mktemp("from-git")
    # The files as they are now, committed or not.
    run("git", "init", "--bare", folder / "errkb.git")
    git = ["git", "--git-dir", folder / "errkb.git", "--work-tree", ROOT]
    run(*git, "add", "--all")
    run(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "--message", "Snapshot")
    # pip clones into TMPDIR. With paths relative to that, the objects are those of build/.
    variables = {"TMPDIR": str(folder), "CCACHE_BASEDIR": str(folder), "PIP_NO_CACHE_DIR": "1"}
    if shutil.which("ccache"):
        variables["CMAKE_CXX_COMPILER_LAUNCHER"] = "ccache"
    return Installation(folder / "venv", f"git+{folder.as_uri()}/errkb.git", **variables, **CACHE)


@pytest.fixture(params=["from_wheel", "from_git"])
def installed(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(autouse=True)
def job(errkb):
    errkb.write("job/node-01.log", "[rank0]: RuntimeError: Connection closed by peer [10.0.0.9]:41")
    errkb.write("job/node-02.log", "step 1\n[rank1]: RuntimeError: CUDA out of memory\n")


def libraries_of(binary):
    listing = run("ldd", binary)
    assert "not found" not in listing
    return [Path(path).resolve() for path in re.findall(r"=> (.*) \(0x", listing)]


def test_the_three_calls(installed):
    maps = "print(open('/proc/self/maps').read())"
    answers, mapped = run(installed.python, "-c", THREE_CALLS + maps).split("\n", 1)
    assert json.loads(answers) == THREE_ANSWERS
    assert str(installed.library) in mapped


def test_the_command_answers_as_the_checkouts_does(installed, errkb):
    for arguments in ["match", "CUDA out of memory"], ["diagnose", "job"], ["scan", "job"]:
        expected = errkb(*arguments).out
        assert run(installed.command, *arguments) == expected
        assert run(installed.python, "-m", "errkb", *arguments) == expected
    assert attempt(installed.command, "match", "all is well").returncode == 1


def test_the_command_starts_no_python_and_shares_the_library(installed):
    assert installed.command.read_bytes().startswith(b"\x7fELF")
    assert run(installed.command, "--version", PYTHONHOME="/nowhere", PATH="")
    assert installed.library in libraries_of(installed.program)
    assert installed.program.stat().st_size < installed.library.stat().st_size / 2


@pytest.mark.parametrize("option", ["--target", "--prefix"])
def test_the_command_works_outside_an_environment(wheel, from_wheel, option):
    pip = [from_wheel.python, "-m", "pip", "install", "--no-index", "--ignore-installed"]
    run(*pip, option, "place", wheel)
    assert "cuda/out-of-memory" in run("place/bin/errkb", "match", "CUDA out of memory")


def test_one_wheel_serves_every_python_and_offers_the_extras(wheel, from_wheel):
    assert wheel.parent == ROOT / "dist"
    assert wheel.name.endswith("-py3-none-manylinux_2_28_x86_64.whl")
    metadata = next(from_wheel.package.parent.glob("errkb-*/METADATA")).read_text()
    extras = re.findall(r"^Provides-Extra: (.*)", metadata, re.M)
    assert sorted(extras) == ["all", "dask", "notebook", "pandas", "plot"]
    needs = re.findall(r'^Requires-Dist: (.*); extra == "(.*)"', metadata, re.M)
    assert len(needs) == metadata.count("Requires-Dist:")
    assert {need for need, extra in needs if extra == "all"} == {need for need, _ in needs}
    assert (from_wheel.package / "py.typed").exists()


def test_all_but_the_c_library_comes_from_inside_the_wheel(from_wheel):
    for binary in from_wheel.library, from_wheel.program, from_wheel.command:
        outside = [
            path.name
            for path in libraries_of(binary)
            if from_wheel.package.parent not in path.parents
        ]
        assert all(map(SYSTEM_LIBRARY.fullmatch, outside)), outside
    bundled = list(from_wheel.package.parent.glob("errkb.libs/*"))
    own = [from_wheel.library, from_wheel.program, from_wheel.command]
    assert str(ROOT) not in run("readelf", "--dynamic", *own, *bundled)
    names = {path.name.split("-")[0] for path in libraries_of(from_wheel.library)}
    assert names >= {"libhs", "libicuuc", "libicudata", "libre2", "libsqlite3", "libstdc++"}


def test_the_licences_of_what_is_bundled_come_along(from_wheel):
    (folder,) = from_wheel.package.parent.glob("errkb-*/licenses")
    listed = (folder / "README.txt").read_text()
    for name, words in {
        "lib*scan5": "Intel",
        "icu": "UNICODE",
        "re2": "The RE2 Authors",
        "libstdcxx": "GCC RUNTIME LIBRARY EXCEPTION",
        "libarchive": "Tim Kientzle",
        "libvalijson-dev": "Tristan Penman",
        "nlohmann_json": "Niels Lohmann",
        "libboost-headers": "Boost Software License",
    }.items():
        (texts,) = folder.glob(name)
        assert texts.name in listed
        assert words in "".join(path.read_text() for path in texts.rglob("*") if path.is_file())


def test_icus_data_and_the_unpackers_come_along(from_wheel, errkb):
    line = "显存不足 CUDA out of memory"
    errkb.write("chinese.log", line.encode("gb18030"))
    scan = [from_wheel.command, "scan", "--format", "jsonl"]
    assert json.loads(run(*scan, "--encoding", "gb18030", "chinese.log"))["text"] == line
    # Without ICU's dictionary, these would not be split into words.
    found = json.loads(run(from_wheel.command, "search", "训练时显存不足", "--json"))
    assert found["records"][0]["id"] == errkb.json("search", "训练时显存不足")["records"][0]["id"]

    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("日志.log.xz", lzma.compress(line.encode()))
    errkb.write("logs.zip", zipped.getvalue())
    with tarfile.open("logs.tar.gz", "w:gz") as archive:
        archive.add("logs.zip")
    assert [json.loads(run(*scan, "logs.tar.gz"))] == errkb.hits("logs.tar.gz")


def test_other_copies_of_its_libraries_in_the_process_are_left_alone(from_wheel):
    others = ["libstdc++.so.6", "libsqlite3.so.0", "libhs.so.5", "libz.so.1"]
    program = f"import ctypes\nfor name in {others}: ctypes.CDLL(name, ctypes.RTLD_GLOBAL)"
    done = attempt(from_wheel.python, "-c", program + THREE_CALLS, LD_DEBUG="bindings")
    assert json.loads(done.stdout) == THREE_ANSWERS
    inside = str(from_wheel.package)
    bindings = re.findall(r"binding file (.*) \[0\] to (.*) \[0\]", done.stderr)
    used = {Path(to).name for by, to in bindings if by.startswith(inside)}
    assert "libc.so.6" in used and used.isdisjoint(others)


def test_it_runs_on_glibc_2_28(from_wheel, errkb):
    glibc = TOOLCHAIN / "x86_64-conda-linux-gnu/sysroot/lib64"
    Path("unwinder").mkdir()
    shutil.copy(TOOLCHAIN / "lib/libgcc_s.so.1", "unwinder")
    loader = [glibc / "ld-linux-x86-64.so.2", "--library-path", f"{glibc}:unwinder"]
    assert run(*loader, from_wheel.program, "diagnose", "job") == errkb("diagnose", "job").out
    assert "no such" in attempt(*loader, from_wheel.program, "scan", "absent").stderr.lower()
    run(*loader[:1], "--list", *loader[1:], from_wheel.command)

    # The toolchain's Python is itself built for an old glibc.
    program = "import os; print(os.confstr('CS_GNU_LIBC_VERSION'))" + THREE_CALLS
    packages = str(from_wheel.package.parent)
    output = run(*loader, TOOLCHAIN / "bin/python", "-c", program, PYTHONPATH=packages)
    version, answers = output.splitlines()
    assert (version, json.loads(answers)) == ("glibc 2.28", THREE_ANSWERS)


@pytest.mark.parametrize("cpu", ["Nehalem", "Haswell"])  # Without AVX, and without AVX-512.
def test_it_runs_on_older_cpus(from_wheel, errkb, cpu):
    # A record of the user's is compiled there; the catalog was compiled by the build.
    errkb.add({"id": "app/full", "signature": "full", "regex": r"queue \S+ is full"})
    errkb.write("job/app.log", "queue jobs is full")
    with tarfile.open("job.tar.gz", "w:gz") as archive:
        archive.add("job")
    command = ["qemu-x86_64", "-cpu", cpu, from_wheel.program, "scan", "job.tar.gz"]
    output = run(*command, XDG_CACHE_HOME=str(errkb.folder / "other cache"))
    assert "app/full" in output and "cuda/out-of-memory" in output
    assert output == errkb("scan", "job.tar.gz").out
