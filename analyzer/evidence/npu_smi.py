"""Readers of npu-smi's replies."""

import re
from dataclasses import dataclass

_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d+)?")


@dataclass(frozen=True)
class Chip:
    """`id` is the physical id that hccn_tool and the reports use; npu-smi takes `npu` and `chip`."""

    id: int
    npu: int
    chip: int | None
    name: str = ""


@dataclass(frozen=True)
class ChipState:
    npu: int
    chip: int
    name: str
    health: str
    temperature: float | None
    aicore: float | None
    memory_used: float | None
    memory_total: float | None


@dataclass(frozen=True)
class CardProcess:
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


def read_map(reply: str) -> list[Chip]:
    """`npu-smi info -m`:

    NPU ID    Chip ID    Chip Logic ID    Chip Phy-ID    Chip Name
    0         1          1                1              Ascend910
    """
    lines = [line.strip() for line in reply.splitlines() if line.strip()]
    header = next((line for line in lines if line.startswith("NPU ID") and "Chip Name" in line), None)
    if header is None:
        return []
    columns = re.findall(r"NPU ID|Slot ID|Chip Logic ID|Chip Phy-ID|Chip ID|Chip Name", header)
    rows = [dict(zip(columns, line.split(None, len(columns) - 1), strict=False)) for line in lines]
    chips = [
        (npu, row)
        for row in rows
        if (npu := integer(row.get("NPU ID"))) is not None and npu >= 0 and row.get("Chip Name", "mcu").lower() != "mcu"
    ]
    one_chip_a_card = len({npu for npu, _ in chips}) == len(chips)
    found = []
    for npu, row in chips:
        physical = integer(row.get("Chip Phy-ID"))
        # Logic ids close up over a card that left the bus; a training card's NPU ID does not move.
        if physical is None and not (one_chip_a_card and not re.search("310|Mini", row["Chip Name"])):
            physical = integer(row.get("Chip Logic ID"))
        chip = integer(row.get("Chip ID")) if "Chip Logic ID" in columns else None
        found.append(Chip(npu if physical is None else physical, npu, chip, row["Chip Name"]))
    return found


def _rows(reply: str) -> list[list[str]]:
    lines = (line.strip() for line in reply.splitlines())
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]


def read_states(reply: str) -> list[ChipState]:
    """The first table of `npu-smi info`, two rows a chip:

    | 1     910B3   | Alarm         | 101.5       51      0    / 0              |
    | 0             | 0000:83:00.0  | 87          0    / 0       58982/ 65536   |
    """
    rows = [row for row in _rows(reply) if len(row) == 3 and integer(row[0]) is not None and row[2]]
    states = []
    for upper, lower in zip(rows[::2], rows[1::2], strict=False):
        memories = re.findall(r"(\d{1,12}) ?\s{0,9}/\s{0,9}(\d{1,12})", lower[2])
        used, total = map(float, memories[-1]) if memories else (None, None)
        states.append(
            ChipState(
                npu=integer(upper[0]) or 0,
                chip=integer(lower[0]) or 0,
                name=" ".join(upper[0].split()[1:]),
                health=upper[1],
                temperature=number(" ".join(upper[2].split()[1:2])),
                aicore=number(lower[2]),
                memory_used=used,
                memory_total=total,
            )
        )
    return states


def read_processes(reply: str) -> list[CardProcess]:
    """The second table of `npu-smi info`: `| 5   0   | 37645   | python   | 686   |`."""
    found = []
    for row in _rows(reply.partition("Process id")[2]):
        npu, pid = integer(row[0]), integer(row[1]) if len(row) >= 4 else None
        if npu is not None and pid is not None:
            found.append(CardProcess(npu, integer(" ".join(row[0].split()[1:])) or 0, pid, row[2]))
    return found


def read_fields(reply: str) -> dict[str, str]:
    """`Name : value` lines. A name's first value stands."""
    fields: dict[str, str] = {}
    for line in reply.splitlines():
        name, colon, value = line.partition(":")
        if colon and name.strip():
            fields.setdefault(name.strip(), value.strip())
    return fields


def read_chips(reply: str) -> dict[int, dict[str, str]]:
    """A card's reply to `-t common`, `-t ecc` or `-t usages`: a paragraph for each chip, with its `Chip ID`.

    A chip inherits what only the card as a whole reports, such as the power of a 310P.
    """
    paragraphs = [read_fields(paragraph) for paragraph in re.split(r"\n[ \t\r]*\n", reply)]
    common = {name: value for fields in paragraphs if "Chip ID" not in fields for name, value in fields.items()}
    chips = {chip: common | fields for fields in paragraphs if (chip := integer(fields.get("Chip ID"))) is not None}
    return chips or {0: common}


def read_health_codes(reply: str) -> list[str]:
    """`Error Code : A4025021 8C03A000` gives `0xA4025021` and `0x8C03A000`."""
    lines = (line for line in reply.splitlines() if re.match(r"\s*(Error Code\s*)?:", line))
    return [f"0x{code.upper()}" for line in lines for code in re.findall(r"\b(?:0x)?([0-9A-Fa-f]{8})\b", line)]
