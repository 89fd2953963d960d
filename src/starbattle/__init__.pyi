# The public names. Each is imported on first use, because ortools and numba load slowly.

from .batch.many import generate_many as generate_many
from .books.book import book as book
from .books.posters import poster as poster
from .browser.page import page as page
from .browser.start import play as play
from .datasets.grading import Grade as Grade, grade as grade
from .datasets.prompts import prompt as prompt
from .datasets.rows import dataset as dataset
from .editing.repair import repair as repair
from .editing.results import Repair as Repair
from .errors import (
    BudgetError as BudgetError,
    FormatError as FormatError,
    ImpossibleError as ImpossibleError,
    InputError as InputError,
    LimitError as LimitError,
    MissingExtraError as MissingExtraError,
    NoSolutionError as NoSolutionError,
    NotUniqueError as NotUniqueError,
    ParseError as ParseError,
    SolverError as SolverError,
    StarBattleError as StarBattleError,
    TimeLimitError as TimeLimitError,
    UnchartedWarning as UnchartedWarning,
    WorkerError as WorkerError,
)
from .explaining.explanation import Explanation as Explanation, explain as explain
from .explaining.hints import hint as hint
from .explaining.rating import Rating as Rating, rate as rate
from .explaining.step import Step as Step
from .formats.reading import (
    load as load,
    load_all as load_all,
    load_each as load_each,
    load_game as load_game,
    parse as parse,
    parse_game as parse_game,
)
from .game import Game as Game
from .generation.generate import generate as generate, regenerate as regenerate
from .generation.job import Progress as Progress, Statistics as Statistics
from .generation.rival import Rival as Rival
from .generation.stepwise import grow as grow, place as place, reshape as reshape, rivals as rivals
from .puzzle import Puzzle as Puzzle
from .render.pictures import Picture as Picture, draw as draw
from .research.ambiguity import nearest_rival as nearest_rival, unavoidable_sets as unavoidable_sets
from .research.certificate import Certificate as Certificate, prove as prove
from .research.findings import (
    Backbone as Backbone,
    EssentialRegions as EssentialRegions,
    Givens as Givens,
    NearestRival as NearestRival,
    SafeMoves as SafeMoves,
    UnavoidableSet as UnavoidableSet,
    UnavoidableSets as UnavoidableSets,
    difference as difference,
)
from .research.layouts.census import Census as Census, census as census
from .research.layouts.space import count_layouts as count_layouts
from .research.minima import essential_regions as essential_regions, fewest_givens as fewest_givens
from .research.placements import (
    count_placements as count_placements,
    sample_placements as sample_placements,
)
from .research.rarity.estimate import Estimate as Estimate, estimate as estimate
from .research.rarity.mixing import Mixing as Mixing
from .research.rarity.shares import EstimatedShare as EstimatedShare
from .research.rarity.unique import sample_unique as sample_unique
from .research.sampling import WalkedLayouts as WalkedLayouts, sample_layouts as sample_layouts
from .research.structure import (
    backbone as backbone,
    safe_moves as safe_moves,
)
from .research.sweeps.store import load_sweep as load_sweep
from .research.sweeps.summaries import means as means, rates as rates
from .research.sweeps.sweep import sweep as sweep
from .rules import Conflicts as Conflicts, Rules as Rules
from .shapes import Shape as Shape, shape as shape
from .solvers.counting import count as count, shares as shares, solutions as solutions
from .solvers.cpsat.exposed import (
    Model as Model,
    Uniqueness as Uniqueness,
    build_model as build_model,
    check_unique as check_unique,
    export_model as export_model,
)
from .solvers.many import count_many as count_many
from .solvers.result import Count as Count, Result as Result, Shares as Shares, Stats as Stats
from .solvers.solve import solve as solve
from .vocabulary import Mark as Mark, Unit as Unit, Verdict as Verdict

__version__: str
