"""Turn a bundle of an earlier format into today's, in memory. Its folder is never changed.

Each step knows only its own two formats, so it spells out their names and imports no schema.
"""

from lafz.bundles.migrations import format1, format2, format3, format4
from lafz.bundles.stand_ins import Fields, StandIns

_STEPS = {1: format1.migrate, 2: format2.migrate, 3: format3.migrate, 4: format4.migrate}


def migrate(manifest: Fields) -> StandIns:
    """Update `manifest` in place, and return what stands in for the files that it lacks."""
    stand_ins = StandIns()
    while step := _STEPS.get(manifest["format_version"]):
        step(manifest, stand_ins)
        manifest["format_version"] += 1
    return stand_ins
