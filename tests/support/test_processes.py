"""Each case needs an interpreter of its own, since the workers' helpers start once in a process."""

import os
import signal
import subprocess
import sys

import pytest


def run(tmp_path, code):
    """As an installed command runs: from a folder that is not on its path."""
    (script := tmp_path / "bin" / "script.py").parent.mkdir()
    script.write_text(f"from mixsieve.support.processes import process_pool\n{code}", encoding="utf-8")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_working_folders_scripts_are_not_run(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    for name in "random", "signal", "types":
        (tmp_path / f"{name}.py").write_text("open('ran', 'w').close()")
    code = """import os
with process_pool(1, int) as pool:
    print(pool.submit(abs, -2).result(), os.environ.get("PYTHONSAFEPATH"))"""
    assert run(tmp_path, code) == "2 None\n"
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signal masks")
def test_a_worker_that_is_just_starting_outlives_ctrl_c(tmp_path):
    code = """import multiprocessing, os, signal
with process_pool(1, int) as pool:
    job = pool.submit(abs, -2)
    [worker] = multiprocessing.active_children()
    os.kill(worker.pid, signal.SIGINT)
    print(job.result(), signal.pthread_sigmask(signal.SIG_BLOCK, []))"""
    assert run(tmp_path, code) == "2 set()\n"


@pytest.mark.parametrize("job", ["time.sleep, 600", "int"], ids=["busy", "idle"])
def test_no_worker_or_tracker_outlives_a_killed_program(job):
    """Each of them holds the program's output open, so that ends only when the last has gone."""
    code = f"""import os, time
from mixsieve.support import processes
processes._IDLE_SECONDS = 600
pool = processes.process_pool(1, int)
worker = pool.submit(os.getpid).result()
pool.submit({job})
time.sleep(0.2)
print(worker, flush=True)
time.sleep(600)"""
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code], stdout=pipe, stderr=pipe) as program:
        worker = int(program.stdout.readline())
        program.kill()
        try:
            program.communicate(timeout=60)
        except subprocess.TimeoutExpired:
            os.kill(worker, signal.SIGTERM)
            raise


@pytest.mark.parametrize("made", ["", "pool = DrawingPool(2)"], ids=["late", "early"])
def test_a_thread_that_outlives_the_script_still_draws(tmp_path, made):
    code = f"""import threading
from mixsieve.report.drawing_pool import DrawingPool
from mixsieve.report.plots import Axis, Plot
pool = None
{made}
def draw():
    threading.main_thread().join()
    print(*(pool or DrawingPool(2)).start(Plot("", Axis(), Axis(), ()))().files)
threading.Thread(target=draw).start()"""
    assert run(tmp_path, code) == "png svg\n"


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="only Linux binds a process to cores")
def test_a_process_that_is_bound_to_one_core_counts_one(tmp_path):
    code = """
import os
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
from mixsieve.support.parallel import cores_to_use, thread_count
print(cores_to_use(None), cores_to_use(8), thread_count())
"""
    assert run(tmp_path, code) == "1 1 1\n"
