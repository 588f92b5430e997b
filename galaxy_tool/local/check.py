"""`make test-galaxy`: lint the suite, then run its tests on a new Galaxy."""

import os
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from server import BUILD, WORKFLOW, Server, running_galaxy, tool_files

PLANEMO = Path(sys.executable).with_name("planemo")
REPORTS = BUILD / "reports"
# planemo would wait a day for a job that hangs.
MOST_SECONDS = 1200


def lint() -> None:
    # Checking bio.tools would need the internet. The other two know no filter by type, which Galaxy itself takes.
    skipped = "BioToolsValid,InputsDataOptionsFilterAttribFiltersType,InputsDataOptionsFiltersRef"
    subprocess.run([PLANEMO, "lint", "--fail_level", "warn", "--skip", skipped, *tool_files()], check=True)
    subprocess.run([PLANEMO, "workflow_lint", "--fail_level", "warn", WORKFLOW], check=True)


def passes(name: str, command: list[str | Path], environment: dict[str, str]) -> bool:
    done = subprocess.run(
        command,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=MOST_SECONDS,
    )
    (REPORTS / f"{name}.log").write_text(done.stdout)
    print(f"{done.stdout}\nFAILED: {name}" if done.returncode else f"Passed: {name}", flush=True)
    return not done.returncode


def planemo_test(file: Path, server: Server) -> list[str | Path]:
    report = REPORTS / file.stem
    return [
        *(PLANEMO, "test", "--engine", "external_galaxy", "--no_shed_install", "--galaxy_url", server.url),
        *("--galaxy_user_key", server.key, "--galaxy_admin_key", server.key),
        *("--test_output", f"{report}.html", "--test_output_json", f"{report}.json", file),
    ]


def pytest_run(name: str) -> list[str | Path]:
    file = Path(__file__).with_name(f"test_{name}.py")
    return [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--durations=5",
        "-c",
        os.devnull,
        "-p",
        "no:cacheprovider",
        file,
    ]


def free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


def test(state: Path) -> bool:
    port, geo_port = free_ports()
    # test_browser.py stands in for NCBI at this address.
    geo = f"http://127.0.0.1:{geo_port}"
    half = "test_filter or test_references or test_rma"
    with ThreadPoolExecutor(4) as pool, running_galaxy(state, port, REPORTS / "galaxy.log", geo) as server:
        commands = {
            # The browser mostly waits for jobs, so two share its tests.
            "browser_1": [*pytest_run("browser"), "-k", half],
            "browser_2": [*pytest_run("browser"), "-k", f"not ({half})"],
            "server": pytest_run("server"),
            **{file.stem: planemo_test(file, server) for file in [*tool_files(), WORKFLOW]},
        }
        environment = {"MIXSIEVE_GEO_URL": geo, "GALAXY_URL": server.url, "GALAXY_KEY": server.key}
        environment["GALAXY_PASSWORD"] = server.password
        return all(list(pool.map(lambda name: passes(name, commands[name], environment), commands)))


if __name__ == "__main__":
    REPORTS.mkdir(exist_ok=True)
    lint()
    with tempfile.TemporaryDirectory(prefix="mixsieve-galaxy-") as folder:
        sys.exit(None if test(Path(folder)) else f"Some tests failed. Their reports are in {REPORTS}.")
