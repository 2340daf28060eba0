"""Commands that measure Lafz beside its peers. See docs/benchmarks.md."""
