"""python -m tests.ray_cluster FOLDER: Parquet to Parquet on two nodes, with one actor killed."""

import os
import signal
import sys
from pathlib import Path

import ray
from ray.cluster_utils import Cluster

from lafz.ray_data import LafzBatches

ROWS_PER_BATCH = 50


class DiesOnce(LafzBatches):
    def __init__(self, folder):
        super().__init__("classify", task="hate", language="ur-Latn")
        self.folder, self.batches = folder, 0
        (folder / f"actor-{ray.get_runtime_context().get_node_id()}-{os.getpid()}").touch()

    def __call__(self, batch):
        answers, self.batches = super().__call__(batch), self.batches + 1
        if self.batches == 2 and not (self.folder / "killed").exists():
            (self.folder / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return answers


if __name__ == "__main__":
    folder, cluster = Path(sys.argv[1]), Cluster()
    for _ in range(2):
        cluster.add_node(
            num_cpus=2,
            resources={"actor": 1},
            node_ip_address="127.0.0.1",
            include_dashboard=False,
            object_store_memory=2**27,
        )
    ray.init(cluster.address, _node_ip_address="127.0.0.1")
    try:
        ray.data.read_parquet(str(folder / "in")).map_batches(
            DiesOnce,
            fn_constructor_args=[folder],
            batch_format="pyarrow",
            batch_size=ROWS_PER_BATCH,
            compute=ray.data.ActorPoolStrategy(size=2),
            resources={"actor": 1},
        ).write_parquet(str(folder / "out"))
    finally:
        ray.shutdown()
        cluster.shutdown()
