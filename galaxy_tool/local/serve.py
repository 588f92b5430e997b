"""`make galaxy`: a Galaxy to try the tools in, with the workflow and the example studies loaded."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

from bioblend.galaxy import GalaxyInstance
from server import BUILD, MIXSIEVE, USER, WORKFLOW, running_galaxy


def load_example(galaxy: GalaxyInstance) -> None:
    folder = BUILD / "example"
    subprocess.run([MIXSIEVE, "example", folder], check=True, stdout=subprocess.DEVNULL)
    history = galaxy.histories.create_history("Examples")["id"]
    for file in sorted(folder.iterdir(), reverse=True):
        galaxy.tools.upload_file(str(file), history, file_type="tabular")
    galaxy.workflows.import_workflow_dict({"yaml_content": WORKFLOW.read_text()})


def serve(port: int) -> None:
    print("Starting Galaxy. This takes about a minute.", flush=True)
    with running_galaxy(
        BUILD / "state", port, BUILD / "galaxy.log", os.environ.get("MIXSIEVE_GEO_URL")
    ) as server:
        galaxy = GalaxyInstance(server.url, key=server.key)
        if not galaxy.workflows.get_workflows():
            load_example(galaxy)
        print(
            f"Open {server.url} and log in as {USER}, password {server.password}. Ctrl-C stops it.",
            flush=True,
        )
        signal.pause()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        serve(int(sys.argv[1]))
