import shutil
import subprocess
import sys

from tests.places import ROOT

PROGRAM = "from verify.base import jit, outer; print(jit.compiled(outer.answer)())"


def small_package(tmp_path):
    base = tmp_path / "verify/base"
    shutil.copytree(ROOT / "verify/base", base, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "verify/__init__.py", base.parent)
    (base / "outer.py").write_text("from verify.base.inner import helper\n\ndef answer():\n    return helper()\n")
    return base


def test_a_change_in_a_helpers_file_is_compiled_afresh(tmp_path):
    base = small_package(tmp_path)
    for value in ("1", "22"):
        (base / "inner.py").write_text(f"def helper():\n    return {value}\n")
        done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, capture_output=True, text=True)
        assert done.stdout.strip() == value, done.stderr
    assert len(list(base.rglob("*.nbi"))) == 1


def test_a_process_that_outlives_an_upgrade_leaves_no_old_code_for_the_new_release(tmp_path):
    (small_package(tmp_path) / "inner.py").write_text("def helper():\n    return 1\n")
    upgrade = (
        "from verify.base import jit, outer, inner; import pathlib;"
        "pathlib.Path(inner.__file__).write_text('def helper(): return 22');"
    )
    for program, value in ((upgrade + PROGRAM, "1"), (PROGRAM, "22")):
        done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
        assert done.stdout.strip() == value, done.stderr


def test_stored_code_is_loaded_without_the_compiler():
    program = (
        "import sys, verify; from verify.search.graphs import choice; choice.expect_many();"
        "result = verify.stable('example:pradelski-young-2', method='chain', resistances=True);"
        "print(result.stable, 'numba.np.linalg' in sys.modules)"
    )
    first, second = (subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True) for _ in range(2))
    assert second.stdout == first.stdout.replace(b"True", b"False") != b"", second.stderr


def test_a_full_disk_or_a_damaged_cache_costs_only_time(tmp_path):
    (small_package(tmp_path) / "inner.py").write_text("def helper():\n    return 1\n")

    def run(before=""):
        done = subprocess.run([sys.executable, "-Bc", before + PROGRAM], cwd=tmp_path, capture_output=True, text=True)
        assert done.stdout.strip() == "1", done.stderr
        return sorted(tmp_path.rglob("*.nb[ci]"))

    assert not run("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000));")
    code, index = run()
    for path, length in ((code, 100), (index, 0)):
        path.write_bytes(path.read_bytes()[:length])
        assert run() == [code, index]
        assert path.stat().st_size > length


def test_code_that_was_altered_or_stored_for_other_arguments_is_never_run(tmp_path):
    (small_package(tmp_path) / "outer.py").write_text("def answer(x):\n    return x + 0x12345678\n")
    program = "from verify.base import jit, outer; f = jit.compiled(outer.answer); print(f(1), f(0.5))"

    def run():
        done = subprocess.run([sys.executable, "-Bc", program], cwd=tmp_path, capture_output=True, text=True)
        assert done.stdout.split() == [str(0x12345678 + x) for x in (1, 0.5)], done.stderr

    run()
    whole, real = sorted(tmp_path.rglob("*.nbc"))
    code = whole.read_bytes()
    for path, content in ((whole, code.replace(b"\x78\x56\x34\x12", bytes(4))), (real, code), (real, b"garbage\n")):
        path.write_bytes(content)
        run()
