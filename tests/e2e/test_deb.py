"""The Debian package, unpacked into a folder and never installed."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, ROOT

pytestmark = [pytest.mark.heavy, pytest.mark.foreign_host]


def run(*command, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "ERRKB_LIBRARY"}
    done = subprocess.run(command, env=inherited | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    quickly = ["-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd"]
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, *quickly)
    (made,) = folder.glob("errkb_*.deb")
    run("dpkg-deb", "--raw-extract", made, folder / "unpacked")
    return made


@pytest.fixture
def usr(package, errkb):
    return package.parent / "unpacked/usr"


def test_the_command_does_the_main_job(usr, errkb):
    errkb.write("job/node-02.log", "step 1\n[rank1]: RuntimeError: CUDA out of memory\n")
    for arguments in ["match", "CUDA out of memory"], ["scan", "job"]:
        assert run(usr / "bin/errkb", *arguments) == errkb(*arguments).out
    verdict = json.loads(run(usr / "bin/errkb", "diagnose", "job", "--json"))
    assert (verdict["sub_domain"], verdict["ranks"]) == ("gpu_memory", [1])


def test_c_programs_build_against_it(usr):
    libraries = next(usr.rglob("liberrkb.so.1")).parent
    assert "[liberrkb.so.1]" in run("readelf", "--dynamic", libraries / "liberrkb.so")
    flags = run(
        "pkg-config", "--cflags", "--libs", "errkb", PKG_CONFIG_PATH=f"{libraries}/pkgconfig"
    )
    run("cc", ROOT / "tests/install/first_match.c", *flags.split())
    run("cmake", "-S", ROOT / "tests/install", "-B", "out", f"-DCMAKE_PREFIX_PATH={usr}")
    run("cmake", "--build", "out")
    for program in ("./a.out", "out/with_shared", "out/with_static"):
        output = run(program, "CUDA out of memory", LD_LIBRARY_PATH=str(libraries))
        assert output.startswith("cuda/out-of-memory: ")


def test_the_man_page_and_completion_are_where_debian_looks(usr):
    assert "errkb diagnose" in run("man", "errkb", MANPATH=str(usr / "share/man"))
    assert (usr / "share/man/man1/errkb.1.gz").exists()
    assert (usr / "share/zsh/vendor-completions/_errkb").exists()
    assert (usr / "share/bash-completion/completions/errkb").exists()
    assert (usr / "share/fish/vendor_completions.d/errkb.fish").exists()


def test_it_names_its_dependencies_and_has_ldconfig_run(package, usr, errkb):
    assert run("dpkg-deb", "--field", package, "Version").strip() in errkb("--version").out.split()
    needed = run("dpkg-deb", "--field", package, "Depends")
    for library in ("libc6", "lib(vector|hyper)scan", "libsqlite3", "libicu", "libarchive"):
        assert re.search(library, needed)
    control = usr.parent / "DEBIAN"
    assert (control / "triggers").read_text() == "activate-noawait ldconfig\n"
    assert (control / "shlibs").read_text().startswith("liberrkb 1 errkb (>= ")
    rows = [row.split() for row in run("dpkg-deb", "--contents", package).splitlines()]
    assert {row[1] for row in rows} == {"root/root"}
    assert {row[0] for row in rows} <= {"drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--", "lrwxrwxrwx"}


def test_it_is_stripped_and_refers_to_neither_the_checkout_nor_the_build(usr):
    for binary in usr / "bin/errkb", next(usr.rglob("liberrkb.so")):
        listing = run("readelf", "--dynamic", "--section-headers", binary)
        assert "NEEDED" in listing and not re.search(r"RPATH|RUNPATH|\.symtab", listing)
    # Records quote paths such as /src/app, so a checkout is known by what is in it.
    places = [
        f"{ROOT}/{name}/" for name in ("src/engine", "src/cli", "include", "signatures", "docs")
    ]
    for path in usr.parent.rglob("*"):
        if path.is_symlink():
            assert path.readlink() == Path(path.readlink().name)
        elif path.is_file():
            content = path.read_bytes()
            for place in [*places, str(BUILD)]:
                assert place.encode() not in content, (path, place)
