"""The files of the during stage, for any length of time."""

import json
from dataclasses import dataclass

import numpy as np

START, INTERVAL = 1_762_156_800, 15


@dataclass
class Samples:
    """Each array has a row for each card, or for its process, and a column for each sample."""

    time: np.ndarray
    aicore: np.ndarray
    frequency: np.ndarray
    temperature: np.ndarray
    cpu: np.ndarray
    sent: np.ndarray
    paused: np.ndarray

    @classmethod
    def healthy(cls, count=240, cards=4, seed=0):
        noise = np.random.default_rng(seed)

        def around(value, spread):
            return value + noise.integers(-spread, spread + 1, (cards, count))

        time = START + INTERVAL * np.arange(count)
        return cls(
            time,
            around(85, 5),
            around(1800, 0),
            around(60, 3),
            around(400, 30),
            around(9_000_000, 9999),
            around(900, 99),
        )

    def write(self, node, reset_at=None):
        folder = node / "environment_check"
        folder.mkdir(parents=True)
        metrics, time = {}, self.time.tolist()
        for card in range(len(self.cpu)):
            loads = zip(
                time,
                *(values[card].tolist() for values in (self.aicore, self.frequency, self.temperature)),
                strict=True,
            )
            rows = (f"{at},{card},89,{aicore},1800,{frequency},{heat},301.5\n" for at, aicore, frequency, heat in loads)
            (folder / f"npu_smi_{card}_details.csv").write_text(
                "time,dev_id,hbm_rate,aicore_rate,rated_freq,freq,temp,power\n" + "".join(rows)
            )
            counters = np.cumsum([self.paused[card], self.sent[card]], axis=1)
            if reset_at:
                counters[:, reset_at:] -= counters[:, [reset_at]]
            rows = (
                f"{at},{pause},{pause},{n},{n},{n},{n}\n" for at, pause, n in zip(time, *counters.tolist(), strict=True)
            )
            header = "timestamp,mac_tx_pfc_pkt_num,mac_rx_pfc_pkt_num,roce_rx_rc_pkt_num,roce_rx_all_pkt_num,roce_tx_rc_pkt_num,roce_tx_all_pkt_num\n"
            (folder / f"npu_{card}_details.csv").write_text(header + "".join(rows))
            metrics[f"node_rss_{3000 + card}"] = [[at, 8 << 30] for at in time]
            metrics[f"node_cpu_{3000 + card}"] = [
                [at, f"{cpu}.0"] for at, cpu in zip(time, self.cpu[card].tolist(), strict=True)
            ]
        (folder / "host_metrics_192.json").write_text(json.dumps(metrics, separators=(",", ":")))
