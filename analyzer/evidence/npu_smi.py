"""Readers of npu-smi's replies. Each gives None, or nothing, for a reply that it does not understand."""

import re

from analyzer.base.expressions import lazily
from analyzer.model.readings import Grade, Hccs, Health, SuperPod
from analyzer.model.words import Value

_NUMBER = lazily(r"-?\d{1,18}(?:\.\d+)?")
_COLUMNS = lazily(r"NPU ID|Slot ID|Chip Logic ID|Chip Phy-ID|Chip ID|Chip Name")
_INFERENCE_CHIPS = lazily(r"310|Mini")
_FIRST_910 = lazily(r"910(?:A|B|Pro\w|PremiumA)$")
_A3 = lazily(r"910(?:_93\w*)?$")
_GRADES = {"OK": Grade.WELL, "Warning": Grade.WARNED, "Alarm": Grade.ILL, "Critical": Grade.ILL, "UNKNOWN": Grade.ILL}
_COPPER_BOARDS = {"0x30", "0x31", "0x32", "0x34"}
_LOAD_FIELDS = {
    "hbm_rate": ("HBM Usage Rate(%)", "Memory Usage Rate(%)"),
    "aicore_rate": ("Aicore Usage Rate(%)",),
    "rated_freq": ("Aicore Freq(MHZ)",),
    "freq": ("Aicore curFreq(MHZ)",),
    "temp": ("Temperature(C)",),
    "power": ("NPU Real-time Power(W)",),
}
Fields = dict[str, str]


class Chip(Value, frozen=True):
    """`id` is the physical id that the reports use; npu-smi takes `npu` and `chip`.

    Only an Ascend 950 has a `logic_id`, by which its hccn_tool knows it. A chip that is not listed has `npu` -1.
    """

    id: int
    npu: int
    chip: int | None
    name: str = ""
    logic_id: int | None = None

    @property
    def has_roce(self) -> bool:
        return self.logic_id is None and not _INFERENCE_CHIPS.search(self.name)

    @property
    def has_hccs(self) -> bool:
        """The first 910 has the links too, but npu-smi cannot read them."""
        return self.has_roce and self.chip is not None and not _FIRST_910.search(self.name)

    @property
    def fits_a_super_pod(self) -> bool:
        """A chip with no name, as in a dry run, is taken to."""
        return self.logic_id is not None or not self.name or bool(_A3.search(self.name))


class ChipState(Value, frozen=True):
    npu: int
    chip: int
    name: str
    health: str
    temperature: float | None
    aicore: float | None
    memory_used: float | None
    memory_total: float | None


class CardProcess(Value, frozen=True):
    npu: int
    chip: int
    pid: int
    name: str


def number(text: str | None) -> float | None:
    """`NA` and `-` are unknown."""
    found = _NUMBER.match((text or "").strip())
    return float(found[0]) if found else None


def integer(text: str | None) -> int | None:
    value = number(text)
    return None if value is None else int(value)


def identifier(text: str | None) -> str:
    """A serial number or the like. Empty where the tool has only a filler: `NA`, zeros, or an erased memory's Fs."""
    text = (text or "").strip()
    return "" if re.fullmatch(r"(?i)N/?A|not supported|unknown|[0 ]*|[F ]*|\W*", text) else text


def read_map(reply: str) -> list[Chip]:
    """`npu-smi info -m`:

    NPU ID    Chip ID    Chip Logic ID    Chip Phy-ID    Chip Name
    0         1          1                1              Ascend910
    """
    lines = [line.strip() for line in reply.splitlines() if line.strip()]
    header = next((line for line in lines if line.startswith("NPU ID") and "Chip Name" in line), None)
    if header is None:
        return []
    columns = _COLUMNS.findall(header)
    rows = [dict(zip(columns, line.split(None, len(columns) - 1), strict=False)) for line in lines]
    rows = [row for row in rows if row["NPU ID"].isdecimal() and row.get("Chip Name", "mcu").lower() != "mcu"]
    one_chip_a_card = len({row["NPU ID"] for row in rows}) == len(rows)
    return [_chip_in(row, position, one_chip_a_card) for position, row in enumerate(rows)]


def _chip_in(row: Fields, position: int, one_chip_a_card: bool) -> Chip:
    npu, name = integer(row["NPU ID"]) or 0, row["Chip Name"]
    physical = integer(row.get("Chip Phy-ID"))
    # Logic ids close up over a card that left the bus; a training card's NPU ID does not move.
    if physical is None and (_INFERENCE_CHIPS.search(name) or not one_chip_a_card):
        physical = integer(row.get("Chip Logic ID"))
    if physical is None:
        physical = npu
    if "Chip Logic ID" in row:
        return Chip(physical, npu, integer(row.get("Chip ID")), name)
    return Chip(physical, npu, None, name, logic_id=position)


def table_rows(reply: str) -> list[list[str]]:
    lines = (line.strip() for line in reply.splitlines())
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]


def read_states(reply: str) -> list[ChipState]:
    """The first table of `npu-smi info`, two rows a chip. An Ascend 950 parts the first cell in two.

    | 1     910B3   | Alarm         | 101.5       51      0    / 0              |
    | 0             | 0000:83:00.0  | 87          0    / 0       58982/ 65536   |
    """
    rows = [row for row in table_rows(reply.partition("Process id")[0]) if len(row) in (3, 4)]
    rows = [[" ".join(row[:-2]), *row[-2:]] for row in rows]
    pairs = zip(rows[::2], rows[1::2], strict=False)
    return [_state_in(upper, lower) for upper, lower in pairs if integer(upper[0]) is not None]


def _state_in(upper: list[str], lower: list[str]) -> ChipState:
    memories = re.findall(r"(\d{1,12}) ?\s{0,9}/\s{0,9}(\d{1,12})", lower[2])
    used, total = map(float, memories[-1]) if memories else (None, None)
    return ChipState(
        npu=integer(upper[0]) or 0,
        chip=integer(lower[0]) or 0,
        name=" ".join(upper[0].split()[1:]),
        health=upper[1],
        temperature=number(" ".join(upper[2].split()[1:2])),
        aicore=number(lower[2]),
        memory_used=used,
        memory_total=total,
    )


def read_driver_works(reply: str, is_installed: bool) -> bool | None:
    """`npu-smi info`: `dcmi module initialize failed. ret is -8005`.

    A tool that cannot be started, or not by this user, says nothing of the driver. Nor does one that is absent where
    the driver `is_installed`.
    """
    if read_states(reply):
        return True
    if re.search(r"(?i)shared libraries|permission denied|not permitted|device is used", reply):
        return None
    if "not found" in reply:
        return None if is_installed else False
    return False if re.search(r"(?i)fail|error", reply) else None


def read_processes(reply: str) -> list[CardProcess]:
    """The second table of `npu-smi info`: `| 5   0   | 37645   | python   | 686   |`."""
    found = []
    for row in table_rows(reply.partition("Process id")[2]):
        if len(row) < 4:
            continue
        npu, pid = integer(row[0]), integer(row[1])
        chip = integer(" ".join(row[0].split()[1:])) or 0
        if npu is not None and pid is not None:
            found.append(CardProcess(npu, chip, pid, row[2]))
    return found


def read_fields(reply: str) -> Fields:
    """`Name : value` lines. A name's first value stands."""
    fields: Fields = {}
    for line in reply.splitlines():
        name, colon, value = line.partition(":")
        if colon and name.strip():
            fields.setdefault(name.strip(), value.strip())
    return fields


def read_chips(reply: str) -> dict[int, Fields]:
    """A card's reply to `-t common`, `-t ecc` or `-t usages`: a paragraph for each chip, with its `Chip ID`.

    A chip inherits what only the card as a whole reports, such as the power of a 310P.
    """
    common: Fields = {}
    chips: dict[int, Fields] = {}
    for paragraph in re.split(r"\n[ \t\r]*\n", reply):
        fields = read_fields(paragraph)
        chip = integer(fields.get("Chip ID"))
        if chip is None:
            common |= fields
        else:
            chips[chip] = fields
    return {chip: common | fields for chip, fields in chips.items()} or {0: common}


def read_load(fields: Fields) -> dict[str, float | None]:
    """One chip of `-t common`, under the names of the sampled file's columns."""
    load = {}
    for column, names in _LOAD_FIELDS.items():
        values = (number(fields.get(name)) for name in names)
        load[column] = next((value for value in values if value is not None), None)
    return load


def read_uncorrectable(fields: Fields) -> int | None:
    """One chip of `-t ecc`: `HBM Double Bit Error Count : 2`."""
    counts = [integer(value) for name, value in fields.items() if name.endswith("Double Bit Error Count")]
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def read_memory_size(fields: Fields) -> int | None:
    """One chip of `-t usages`: `HBM Capacity(MB) : 65536`."""
    return integer(fields.get("HBM Capacity(MB)")) or None


def is_copper(fields: Fields) -> bool:
    """`-t board`: these boards are cabled with copper, and have no optical module."""
    return fields.get("Board ID", "").lower() in _COPPER_BOARDS


def is_unsupported(reply: str) -> bool:
    """`This device does not support querying ecc.`"""
    return "device does not support" in reply


def refuses_card(reply: str) -> bool:
    return "Invalid card id" in reply


def health_named(status: str, alarms: tuple[str, ...] = ()) -> Health | None:
    return Health(_GRADES[status], status, alarms) if status in _GRADES else None


def read_health(reply: str) -> Health | None:
    """`-t health`: `Health Status : Alarm`, or on an Ascend 950 `Health : Alarm`, then `Error Code : A4025021`."""
    fields = read_fields(reply)
    lines = [line for line in reply.splitlines() if re.match(r"\s*(Error Code\s*)?:", line)]
    codes = re.findall(r"\b(?:0x)?([0-9A-Fa-f]{8})\b", "\n".join(lines))
    alarms = tuple(dict.fromkeys(f"0x{code.upper()}" for code in codes))
    return health_named(fields.get("Health Status") or fields.get("Health", ""), alarms)


def read_hccs(reply: str) -> Hccs | None:
    """`-t hccs`: `hccs health status : OK`, then a value for each link: `hccs lane mode : [4 4 2 4]`.

    Some makers' builds say `xlink` for `hccs`.
    """
    fields = read_fields(reply.replace("xlink ", "hccs "))
    status = fields.get("hccs health status")
    if status not in ("OK", "NOK"):
        return None

    def each_link(name: str) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d{1,20}", fields.get(f"hccs {name}", ""))))

    return Hccs(status == "OK", each_link("lane mode"), each_link("error count"), each_link("retry count"))


def read_sio_errors(reply: str) -> int | None:
    """`-t sio-info`, of the link between a board's two chips: `TX Error Count : 0` and `RX Error Count : 0`."""
    counts = re.findall(r"[TR]X Error Count *: *(\d{1,18})", reply)
    return sum(map(int, counts)) if counts else None


def read_super_pod(reply: str) -> SuperPod | None:
    """`-t spod-info`: `Super Pod ID : 3`."""
    fields = read_fields(reply)
    pod = integer(fields.get("Super Pod ID"))
    if pod is None:
        return None
    server = integer(fields.get("Server Index") or fields.get("Chassis ID"))
    return SuperPod(pod, integer(fields.get("Super Pod Size")), server, integer(fields.get("SDID")))
