"""Weigh a text's suspects in their context."""

from collections.abc import Sequence

from lafz.common.slices import Steps, gather, runs_of
from lafz.jobs.spelling.budget import Budget
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.context.features import KINDS, NAMES, ContextFeatures, Lead
from lafz.jobs.spelling.passage import Passage
from lafz.jobs.spelling.ranking.word_ranker import Ranked
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.schema import CONTEXT_RANKER, SpellingConfig
from lafz.jobs.spelling.suspects import Suspect, Suspicion
from lafz.kernels import array_of, kernel
from lafz.runtime.components import Components

_SUSPECTS_PER_RUN, _COPIES_PER_SLICE = 16, 64
_revise = kernel("revise_suspects")


class ContextReranker:
    def __init__(self, components: Components, rules: Rules, least: dict[Suspicion, float]) -> None:
        """It returns only the suspects whose probability of an error is above `least`."""
        config = components.bundle.config(SpellingConfig)
        self._features, self._least = ContextFeatures(components, rules), [least[k] for k in KINDS]
        self._calibration = array_of("double")([config.calibration.get(k.value, 0) for k in KINDS])
        self._ranker = components.ranker(CONTEXT_RANKER, config.context_features, NAMES)
        self._run_size = components.runtime.run_size(_SUSPECTS_PER_RUN)

    def __call__(
        self, passages: Sequence[Passage], ranked: Ranked, known: KnownWords, budget: Budget
    ) -> Steps[list[list[Suspect]]]:
        """The suspects of short texts share each run."""
        yield from self._features.add_cuts(ranked)
        waiting: list[tuple[int, Lead]] = []
        found = []
        for index, passage in enumerate(passages):
            leads = yield from self._features.leads(passage, ranked, known)
            within = budget.to_read_in_context(leads)
            waiting += [(index, lead) for lead in within]
            unread = (
                Suspect.read(lead.position, lead.ranked, Suspicion.RARE_WORD)
                for lead in leads[len(within) :]
                if lead.ranked
            )
            found.append((yield from gather(unread, _COPIES_PER_SLICE)))
        for run in runs_of(waiting, self._run_size):
            suspects, features, _ = described = self._features([lead for _, lead in run])
            _revise(suspects, len(run), features, self._ranker(features), self._calibration)
            for number, (index, lead) in enumerate(run):
                revised = suspects[number].hypotheses
                if revised.error_probability > self._least[lead.kind] or revised.always_flagged:
                    found[index].append(described.suspect(number))
            yield
        return found
