"""The whole analysis: study → expression → signal → mixture → selection → comparisons."""

from dataclasses import replace

from mixsieve.analysis.comparing import Baseline, choose_test, compare_kept, run_baseline
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.result import Analysis
from mixsieve.analysis.samples import Chosen, choose_samples, prepare_samples
from mixsieve.analysis.selecting import choose_signal, fit_signal, select
from mixsieve.analysis.settings import Settings
from mixsieve.analysis.study import Study
from mixsieve.errors import InputError
from mixsieve.messages import option
from mixsieve.model import Design, fit_model
from mixsieve.preparation import Expression
from mixsieve.progress import Progress, silent
from mixsieve.testing.registry import Trial

# The settings that each step reads, with those of the steps that it builds on.
_EXPRESSION = (
    "scale",
    "normalize",
    "exclude",
    "group",
    "contrasts",
    "anova",
    "trend",
    "by",
    "blocks",
    "covariates",
    "subject",
)
_SIGNAL = (*_EXPRESSION, "signal")
_MIXTURE = (*_SIGNAL, "k", "max_k")
_SELECTION = (*_MIXTURE, "chosen_rule", "remove", "percent", "threshold")


def analyse(
    study: Study, settings: Settings, *, previous: Analysis | None = None, progress: Progress = silent
) -> Analysis:
    """Filter, and compare if the settings ask a question. Steps that `previous` shares are not redone."""

    def unchanged(*names: str) -> Analysis | None:
        if previous is None or previous.study is not study:
            return None
        return previous if all(getattr(previous.settings, n) == getattr(settings, n) for n in names) else None

    if old := unchanged(*_EXPRESSION):
        chosen, expression = old.chosen, old.expression
    else:
        progress("Preparing the values", 0)
        chosen, expression = _prepare(study, settings)
    signal = old.signal if (old := unchanged(*_SIGNAL)) else choose_signal(study, expression, settings)
    fit = old.fit if (old := unchanged(*_MIXTURE)) else fit_signal(signal, settings, progress)
    if old := unchanged(*_SELECTION):
        selection = old.selection
    else:
        selection = select(study, expression, signal, fit, settings, progress)
    filtered = Analysis(study, settings, chosen, expression, signal, fit, selection)
    if (design := chosen.design) is None or expression is None:
        return filtered

    test, reason = choose_test(settings, design, reference=study.match is not None)
    settings.check_pairing(test)
    if expression.centred and settings.method(test).variance:
        raise InputError(
            f"The genes of `{study.matrix.name}` have each been centred, so they cannot be put on the reference's "
            f"scale, which the {settings.method(test).label} needs. Use " + option("test", "reference") + "."
        )
    old = unchanged(*_EXPRESSION, "adjust", "kappa", "vote")
    same_test = old if old and old.test == test else None
    baselines = (
        same_test.baselines if same_test else _baselines(study, expression, design, test, settings, progress)
    )
    comparisons: list[Comparison] = []
    if same_test and same_test.selection is selection:
        limits = {"fdr": settings.fdr, "min_log2_fold_change": settings.min_log2_fold_change}
        comparisons = [replace(comparison, **limits) for comparison in same_test.comparisons]  # type: ignore[arg-type]
    for baseline in baselines[len(comparisons) :]:
        progress("Controlling the false discovery rate", len(comparisons) / len(baselines))
        comparisons.append(
            compare_kept(
                baseline, selection, test, settings, id_order=study.id_order, centred=expression.centred
            )
        )
    return replace(
        filtered,
        test=test,
        test_reason=reason,
        baselines=baselines,
        comparisons=tuple(comparisons),
    )


def _prepare(study: Study, settings: Settings) -> tuple[Chosen, Expression | None]:
    chosen = choose_samples(study, settings)
    if len(study.matrix.samples) == 1:
        return chosen, None
    groups = chosen.design.groups.labels if chosen.design else ()
    return chosen, prepare_samples(study, settings, chosen.samples, groups)


def _baselines(
    study: Study, expression: Expression, design: Design, test: str, settings: Settings, progress: Progress
) -> tuple[Baseline, ...]:
    fit = fit_model(expression.values, design, progress=progress)
    return tuple(
        run_baseline(
            Trial(expression.values, design, fit, place, study.match, settings.kappa), test, settings
        )
        for place in range(len(fit.hypotheses))
    )
