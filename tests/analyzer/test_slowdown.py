import pytest

from tests.simcluster.samples import Samples

BAD = slice(100, 140)


@pytest.fixture
def judge(analyzer, tmp_path):
    def run(*nodes, flags=(), **options):
        for number, samples in enumerate(nodes):
            samples.write(tmp_path / f"n{number}", **options)
        return " ".join(analyzer("run", tmp_path, *flags).out.split())

    return run


def two(count=240):
    return Samples.healthy(count), Samples.healthy(count, seed=1)


def test_start_up_checkpoints_idle_cards_gaps_and_resets_raise_no_alarm(judge):
    nodes = two()
    for node in nodes:
        for pause in (slice(0, 20), BAD):
            node.cpu[:, pause], node.aicore[:, pause], node.frequency[:, pause], node.sent[:, pause] = 30, 0, 800, 5
        node.aicore[3], node.frequency[3] = 0, 800
        node.time[200:] += 600
    said = judge(*nodes, reset_at=60)
    assert said.startswith("NO FAULT FOUND") and "NODE_DIAGNOSIS_NORMAL, NET_DIAGNOSIS_NORMAL" in said


def test_too_little_data_is_not_called_normal(judge):
    said = judge(*two(3))
    assert "too few samples" in said and "_NORMAL" not in said


@pytest.mark.parametrize(("temperature", "code"), [(107, "hot"), (70, "power")])
def test_heat_is_told_from_power(judge, temperature, code):
    well, sick = two()
    sick.frequency[2, BAD], sick.temperature[2, BAD] = 1200, temperature
    said = judge(well, sick)
    assert said.startswith("SLOW n1 device-2") and code in said.split("Evidence")[0]


@pytest.mark.parametrize(("count", "pids"), [(1, "3000:"), (2, "3000, 3001:"), (4, "3000, 3001, 3002, 3003:")])
def test_processes_short_of_cpu(judge, count, pids):
    well, sick = two()
    sick.cpu[:count, BAD] //= 4
    assert f"n1 pid {pids}" in judge(well, sick)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace(",", ", "),
        lambda text: text.replace("freq", "Freq"),
        lambda text: text.replace("1200", '"1,200"').replace("1800", '"1,800"'),
        lambda text: text.replace(",", ";").replace(".", ",").replace("1200", "1.200").replace("1800", "1.800"),
        lambda text: "Samples of card 0\r\n\r\n" + text.replace("\n", "\r\n") + "17621",
    ],
)
def test_samples_that_went_through_a_spreadsheet(analyzer, tmp_path, resave):
    samples = Samples.healthy(200, 1)
    samples.frequency[0, BAD] = 1200
    samples.write(tmp_path / "n0")
    path = next(tmp_path.rglob("npu_smi_0*"))
    path.write_text(resave(path.read_text()))
    assert "down to 1200 MHz" in analyzer("run", tmp_path).out


def test_congestion(judge, tmp_path):
    well, sick = two()
    sick.paused[1, BAD] *= 500
    assert judge(well, sick).startswith("SLOW n1 device-1")
    assert {"nad_clean.csv", "nic_clean.csv", "process_192.csv"} <= {
        path.name for path in tmp_path.glob("*/cleaned/n1/*")
    }


@pytest.mark.parametrize(("flags", "head"), [((), "NO FAULT FOUND"), (("--since", "2025-11-01"), "SLOW n0 device-0")])
def test_last_weeks_throttling_is_listed_apart(judge, flags, head):
    node = Samples.healthy(480)
    node.frequency[0, BAD] = 1200
    node.time[240:] += 7 * 86400
    said = judge(node, flags=flags)
    assert said.startswith(head) and ("Earlier" in said) == (not flags)
