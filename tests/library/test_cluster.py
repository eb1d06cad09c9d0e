import os
import signal
import socket
import threading
import time

import pytest
from msgspec.structs import replace

from ontodoc import Library
from ontodoc.errors import InputError
from tests.pdfs import paper_pdf


@pytest.mark.heavy
def test_a_cluster_that_loses_a_worker_gives_the_local_result(library, tmp_path):
    from distributed import Client, LocalCluster

    folder = tmp_path / "papers"
    folder.mkdir()
    for number in range(60):
        paper_pdf(folder / f"{number}.pdf", f"Indexing Archives of {number} Sensors", doi=f"10.5555/{number}")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as cluster, Client(cluster) as client, Library(tmp_path / "remote") as remote:
        victim, _ = client.run(os.getpid).values()

        def kill_midway(dask_worker):
            def watch():
                while dask_worker.state.executed_count < 5:
                    time.sleep(0.001)
                os.kill(os.getpid(), signal.SIGKILL)

            if os.getpid() == victim:
                threading.Thread(target=watch, daemon=True).start()

        client.run(kill_midway)
        report = remote.add(f"file://{folder}", scheduler=cluster.scheduler_address)
        assert victim not in client.run(os.getpid).values()
        assert report.counts == library.add(folder).counts == {"added": 60}
        timeless = [[replace(paper, datestamp="", sources=[]) for paper in one.papers()] for one in (remote, library)]
        assert timeless[0] == timeless[1]


@pytest.mark.heavy
def test_a_port_that_never_answers_is_no_scheduler(library, tmp_path, monkeypatch):
    monkeypatch.setattr("ontodoc.sources.preparing.cluster.WAIT_SECONDS", 1)
    paper_pdf(tmp_path / "a.pdf", "Indexing Archives")
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(InputError, match="no Dask scheduler"):
        library.add(tmp_path / "a.pdf", scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
