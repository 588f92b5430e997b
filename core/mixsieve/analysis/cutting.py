"""What each change to the cut does to the settings, with the analysis in view."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from mixsieve.analysis.plan import HAND_RULES, PROBE_RULES, Rule, without_weights
from mixsieve.analysis.result import Analysis
from mixsieve.analysis.selecting import select
from mixsieve.analysis.settings import Settings
from mixsieve.analysis.state import State
from mixsieve.analysis.study import Study
from mixsieve.errors import InputError
from mixsieve.filtering import Selection, SignalName

_CUT = ("rule", "signal", "k", "remove", "percent", "threshold", "cut_seen")


def automatic(settings: Settings) -> Settings:
    return replace(settings, k=None, signal=Settings.signal, weights=Settings.weights).with_rule(None)


def is_automatic(settings: Settings) -> bool:
    return settings.rule is None and settings == automatic(settings)


def by_hand(settings: Settings, analysis: Analysis, rule: Rule, **value: Any) -> Settings:
    """A cut of the signal on screen. With groups set the discoveries are on screen too, and the record says so."""
    signal: Any = settings.signal if analysis.signal.name == "ready-made" else analysis.signal.name
    return replace(settings, signal=signal).with_rule(rule, cut_seen=settings.compares, **value)


def after_sweep(old: Settings, new: Settings) -> Settings:
    """Once every cut's discoveries have been seen, even a rule or a signal is no longer picked blind."""
    recut = any(getattr(old, name) != getattr(new, name) for name in _CUT)
    cuts = new.compares and new.plan.cut.removes
    return replace(new, cut_seen=True) if recut and cuts else new


def toggled(settings: Settings, analysis: Analysis, selection: Selection, number: int) -> Settings:
    """With that component, counted from 1, removed if it was kept and kept if it was removed."""
    removed = _removed_components(analysis, selection) ^ {number}
    return (
        by_hand(settings, analysis, "components", remove=sorted(removed))
        if removed
        else settings.with_rule(None if settings.compares else "none")
    )


def with_rule(settings: Settings, analysis: Analysis | None, rule: Rule | None) -> Settings:
    """A rule that needs a value starts from the cut on screen."""
    if automatic(settings).plan.cut.rule == rule:
        return settings.with_rule(None)
    if analysis is None or rule not in HAND_RULES:
        return settings.with_rule(rule)
    selection = analysis.selection
    if rule == "percent":
        return by_hand(settings, analysis, rule, percent=min(round(selection.removed_percent, 1), 99.9))
    if rule == "threshold":
        start = lowest(analysis) if selection.threshold is None else selection.threshold
        return by_hand(settings, analysis, rule, threshold=start)
    return by_hand(settings, analysis, rule, remove=sorted(_removed_components(analysis, selection)) or [1])


def unavailable_rules(study: Study, settings: Settings, analysis: Analysis | None) -> set[Rule]:
    """Weights need a test with p-values, the probe rules CEL files, and a new cut by hand something to start from."""
    rules: set[Rule] = {"weights"} if automatic(settings).plan.cut.rule != "weights" else set()
    if not study.files("cdf"):
        rules.update(PROBE_RULES)
    if analysis is None:
        rules.update(set(HAND_RULES) - {settings.plan.cut.rule})
    return rules


def with_weights(settings: Settings, weighted: bool) -> Settings:
    return replace(settings, rule=without_weights(settings.rule), weights="auto" if weighted else "none")


def with_vote(settings: Settings, vote: bool) -> Settings:
    """A vote has no p-values to weight."""
    return replace(settings, rule=without_weights(settings.rule), vote=vote)


def with_signal(settings: Settings, signal: SignalName) -> Settings:
    """A threshold, a component or a K means nothing on another signal."""
    if signal == settings.signal:
        return settings
    bound = settings.plan.cut.rule in ("threshold", "components")
    return replace(settings.with_rule(None) if bound else settings, signal=signal, k=None)


def with_k(settings: Settings, k: int | None) -> Settings:
    """The old components' numbers mean nothing in another mixture."""
    bound = settings.plan.cut.rule == "components" and k != settings.k
    return replace(settings.with_rule(None) if bound else settings, k=k)


def lowest(analysis: Analysis) -> float:
    """A threshold that removes nothing."""
    values = analysis.signal.values[analysis.signal.usable]
    return float(values.min()) if len(values) else 0.0


def selection_now(analysis: Analysis, study: Study, settings: Settings) -> Selection:
    """The cut that was asked for, where it can be had at once; the discoveries follow from the worker."""
    cut = settings.plan.cut
    if settings is not analysis.settings and study is analysis.study and (cut.by_hand or not cut.removes):
        same_mixture = settings.with_rule("none") == analysis.settings.with_rule("none")
        if same_mixture:
            with suppress(InputError):
                return select(study, analysis.expression, analysis.signal, analysis.mixture_fit, cut)
    return analysis.selection


def seen_elsewhere(selection: Selection) -> Selection:
    """For a plot of another signal, where the threshold and the components' numbers mean nothing."""
    return replace(selection, threshold=None, components=None)


def sweep_question(analysis: Analysis | None) -> State | None:
    """All that the discoveries at every cut depend on. They are those of the first comparison."""
    if analysis is None or not analysis.comparisons or analysis.plan.method.ranks_only or analysis.plan.limma:
        return None
    settings = analysis.settings.with_rule("none")
    first = replace(
        settings,
        contrasts=settings.contrasts[:1],
        anova=settings.anova and not settings.contrasts,
        trend=None if settings.uses_groups else settings.trend,
    )
    return State(analysis.study, replace(first, signal="mean", min_log2_fold_change=0))


def _removed_components(analysis: Analysis, selection: Selection) -> set[int]:
    """Counted from 1."""
    removed = selection.removes(analysis.mixture) if analysis.mixture else ()
    return {number for number, gone in enumerate(removed, 1) if gone}
