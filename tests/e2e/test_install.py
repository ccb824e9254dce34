"""The installed package, as a program outside the tree uses it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BUILD, ROOT

pytestmark = pytest.mark.foreign_host


def run(*command, **variables):
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def prefix(errkb):
    run("cmake", "--install", BUILD, "--prefix", "first place")
    shutil.copytree(ROOT / "tests/install", "program")
    return (errkb.folder / "first place").rename(errkb.folder / "moved")


def library_in(prefix):
    return next(prefix.rglob("liberrkb.so"))


def test_a_c99_program_builds_with_pkg_config(prefix):
    libraries = str(library_in(prefix).parent)
    flags = run(
        "pkg-config", "--cflags", "--libs", "errkb", PKG_CONFIG_PATH=libraries + "/pkgconfig"
    )
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    run("cc", *strict, "program/first_match.c", *flags.split(), "-o", "first_match")
    output = run("./first_match", "CUDA out of memory", LD_LIBRARY_PATH=libraries)
    assert output.startswith("cuda/out-of-memory: ")


def test_the_cmake_package_offers_both_libraries(prefix):
    run("cmake", "-S", "program", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "out")
    for program in ("out/with_shared", "out/with_static"):
        assert run(program, "CUDA out of memory").startswith("cuda/out-of-memory: ")


def test_exactly_the_headers_functions_are_exported(prefix):
    header = (prefix / "include/errkb.h").read_text()
    declared = set(re.findall(r"^ERRKB_API [^(]*?(\w+)\(", header, re.MULTILINE))
    symbols = run("nm", "-D", "--defined-only", library_in(prefix))
    assert {line.split()[-1] for line in symbols.splitlines()} == declared
    assert all(name.startswith("errkb_") for name in declared)


def test_the_schemas_are_installed_without_the_migrations(prefix):
    def files_in(folder):
        return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}

    offered = {path for path in files_in(ROOT / "schema") if path.parts[0] != "migrations"}
    assert files_in(prefix / "share/errkb/schema") == offered


def test_the_command_works_wherever_it_is_copied(prefix):
    shutil.copy(prefix / "bin/errkb", "alone")
    shutil.rmtree(prefix)
    assert "cuda/out-of-memory" in run("./alone", "match", "CUDA out of memory")


def path_without(folder, *hidden):
    """A PATH that has every program but those matching the patterns."""
    folder.mkdir()
    # After su, the PATH may name folders that the user cannot enter.
    for place in filter(lambda place: os.access(place, os.X_OK), os.get_exec_path()):
        for program in Path(place).glob("*"):
            link = folder / program.name
            if not any(map(program.match, hidden)) and not link.is_symlink():
                link.symlink_to(program)
    return str(folder)


def refusal(*command, **variables):
    environment = os.environ | {"PKG_CONFIG_PATH": ""} | variables
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode != 0
    return done.stderr


def debian_packages():
    return set(re.findall(r"^build ([^|\n]+)", (ROOT / "scripts/packages.txt").read_text(), re.M))


def packages_asked_for(message):
    return set(re.search(r"^ +sudo apt-get install (.*)$", message, re.M)[1].split())


def test_only_the_missing_packages_are_named_and_in_one_command(tmp_path):
    for folder in run("pkg-config", "--variable", "pc_path", "pkg-config").strip().split(":"):
        for module in Path(folder).glob("*.pc"):
            if module.stem not in ("re2", "libisal"):
                shutil.copy(module, tmp_path)
    message = refusal("cmake", "-S", ROOT, "-B", tmp_path / "out", PKG_CONFIG_LIBDIR=str(tmp_path))
    assert "cannot be built without: re2, libisal" in message
    assert packages_asked_for(message) == {"libre2-dev", "libisal-dev"}


def test_every_library_is_named_as_the_scripts_install_it(tmp_path):
    options = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "PACKAGE")]
    options.append(f"-DCMAKE_FIND_ROOT_PATH={tmp_path}")
    message = refusal(
        "cmake", "-S", ROOT, "-B", tmp_path / "out", *options, PKG_CONFIG_LIBDIR=str(tmp_path)
    )
    others = {"g++", "cmake", "ninja-build", "pkg-config", "doctest-dev"}
    assert packages_asked_for(message) == debian_packages() - others


def test_a_missing_compiler_is_named_with_all_that_the_build_needs(tmp_path):
    path = path_without(tmp_path / "bin", "*++*")
    message = refusal("cmake", "-S", ROOT, "-B", tmp_path / "out", PATH=path, CXX="")
    assert "cannot be built without: a C++ compiler" in message
    assert packages_asked_for(message) == debian_packages()


@pytest.mark.parametrize("script, purpose", [("run", "build"), ("test", "test")])
def test_a_script_that_may_not_install_names_what_is_missing(tmp_path, script, purpose):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    packages = ["bash", "errkb-absent-a|errkb-absent-b", "errkb-absent-c|bash", "errkb-absent-d"]
    listed = "".join(f"{purpose} {package}\n" for package in packages)
    (tmp_path / "scripts/packages.txt").write_text(listed)
    path = path_without(tmp_path / "bin", "sudo", "apt-get")
    message = refusal(tmp_path / "scripts" / script, PATH=path, ERRKB_BUILD_DIR="")
    assert "as root, run: apt-get install errkb-absent-a errkb-absent-d\n" in message


def test_the_wheels_script_names_micromamba_when_it_is_absent(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "scripts/packages.txt").write_text("")
    path = path_without(tmp_path / "bin", "micromamba")
    assert "micromamba is not on the PATH" in refusal(tmp_path / "scripts/wheel", PATH=path)


def test_the_module_runs_the_command(errkb, tmp_path):
    shutil.copytree(ROOT / "bindings/python/errkb", "errkb")
    module = [sys.executable, "-m", "errkb"]
    assert "bin/errkb: No such file" in refusal(*module)
    Path("errkb/bin").mkdir()
    Path("errkb/bin/errkb").symlink_to(errkb.program)
    assert "cuda/out-of-memory" in run(*module, "match", "CUDA out of memory")
    assert subprocess.run([*module, "match", "all is well"], capture_output=True).returncode == 1


def place_package(folder, version, program):
    (folder / f"errkb-{version}.dist-info").mkdir(parents=True)
    (folder / "errkb/bin").mkdir(parents=True)
    (folder / "errkb/bin/errkb").symlink_to(program)


@pytest.fixture
def launcher(errkb):
    path = errkb.folder / "a [b] *c\\/bin/errkb"
    path.parent.mkdir(parents=True)
    shutil.copy(BUILD / "launcher/errkb", path)
    return path


@pytest.mark.parametrize(
    "packages",
    [
        "lib/python3.9/site-packages",
        "lib64/python3.12/site-packages",
        "lib/python3/dist-packages",
        "lib/pypy3.10/site-packages",
        "lib/python",
        ".",
    ],
)
def test_the_launcher_starts_the_command_of_its_own_version(errkb, launcher, packages):
    prefix = launcher.parents[1]
    place_package(prefix / "lib/python3.10/site-packages", "0.0.0", shutil.which("false"))
    place_package(prefix / packages, errkb("--version").out.split()[-1], errkb.program)
    Path("link").symlink_to(launcher)
    assert "cuda/out-of-memory" in run("./link", "match", "CUDA out of memory")


def test_a_launcher_without_its_package_says_what_to_do(launcher):
    message = refusal(launcher)
    assert str(launcher.parents[1]) in message and "or run python -m errkb" in message
    assert "请重新安装" in refusal(launcher, LANG="zh_CN.UTF-8")
