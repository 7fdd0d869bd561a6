"""Look a fault up by a code or by a log line."""

from analyzer.clean.matcher import matcher_for
from analyzer.knowledge.catalogue import Catalogue
from analyzer.model.fault import Action, Fault, Role
from analyzer.model.settings import Settings


def look_up(text: str, settings: Settings) -> list[Fault]:
    matcher, text = matcher_for(settings), text.strip().encode(errors="replace").decode()
    catalogue = matcher.catalogue
    if fault := _verdict(text, catalogue) or (_by_code(text, catalogue) if " " not in text else None):
        return [fault]
    sources = {*catalogue.sources.kinds, *(source for log in settings.logs for source in log.sources)}
    tags = dict.fromkeys(tag for source in sorted(sources) for tag in matcher.scanner(source).all_tags(text.encode()))
    codes = dict.fromkeys(sighting.code for sighting in matcher.match(tags, text).sightings)
    return list(map(catalogue.get, codes))


def _verdict(text: str, catalogue: Catalogue) -> Fault | None:
    for code, meaning in catalogue.meanings.items():
        if text == str(code):
            steps = (meaning.next,) if meaning.next else ()
            return Fault(text, meaning.what, meaning.what, steps, Role.SYMPTOM, Action.FIND_CAUSE, "Verdict")
    return None


def _by_code(text: str, catalogue: Catalogue) -> Fault | None:
    """Our code in any case, or what a program prints for a member of a family."""
    upper = text.upper()
    codes = [text, *(code for code in catalogue.entries if code.upper() == upper)]
    codes += [prefix + upper for prefix in ("", *catalogue.family_prefixes)]
    codes.append(f"0x{upper.removeprefix('0X')}")
    return next(filter(None, map(catalogue.find, codes)), None)
