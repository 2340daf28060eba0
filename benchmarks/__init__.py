"""Commands that measure Lafz beside its peers. See docs/accuracy.md and docs/speed.md."""
