"""How many of the vendor's codes we recognise: python -m benchmarks.vendor_codes kg-config.json [-v].

A code counts if a line made of its strings gets a fault other than a wrapper from our catalogue, in the same kind
of log. One without strings counts if we have its code.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from analyzer.clean.matcher import matcher_for
from analyzer.model.fault import Role
from analyzer.model.settings import Settings
from analyzer.vendor import vocabulary


def our_codes(code: str, entry: dict[str, Any]) -> set[str]:
    matcher = matcher_for(Settings())
    strings = entry.get("regex", {}).get("in")
    if not strings:
        return {code} if matcher.catalogue.find(code) else set()
    lines = [f"[ERROR] {' '.join(words)}" for words in (strings if isinstance(strings[0], list) else [strings])]
    sources = map(vocabulary.source_named, entry["source_file"].split("|"))
    matches = (matcher.match_line(source, line) for source in sources for line in lines)
    found = {sighting.code for match in matches for sighting in match.sightings}
    return {ours for ours in found if ours == code or matcher.catalogue.get(ours).role != Role.WRAPPER}


def main(path: Path, verbose: bool) -> None:
    results = defaultdict(list)
    for code, entry in json.loads(path.read_bytes())["knowledge-repository"].items():
        ours = our_codes(code, entry)
        results[entry.get("source_file") or "check files"].append((bool(ours), code in ours))
        if verbose and not ours:
            print("missed", code, entry.get("source_file"), entry.get("regex", {}).get("in"))
    results["total"] = [result for found in results.values() for result in found]
    for source, found in results.items():
        known, same = map(sum, zip(*found, strict=True))
        print(f"{source:28}{known:5} of {len(found):4} ({known / len(found):4.0%}), {same} under the same code")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "-v" in sys.argv)
