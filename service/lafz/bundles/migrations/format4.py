"""Format 4 has no grammar, and its tasks have no separate head, categories or emoji groups."""

from lafz.bundles.stand_ins import Fields, StandIns


def migrate(manifest: Fields, stand_ins: StandIns) -> None:
    stand_ins.needs_fine_cnnvecs = True
    for task in manifest.get("tasks", {}).values():
        task |= {"head": None, "categories": [], "languages": [], "emoji": {}}
