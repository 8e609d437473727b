"""Judge tic-tac-toe games in bulk on the GPU, cross-checked by the CPU.

>>> import tictally
>>> tictally.count(["XXX/OO./...", "XO./.../..."])
Tally(x=1, o=0, draw=0, pending=1, invalid=0, skipped=0)
"""

from . import _native
from ._api import audit, convert, count, evaluate, generate, positions, rate, simulate, sniff, table, verify
from ._positions import Positions
from ._tally import Tally
from ._verdicts import Grade, Outcome, Reason, Verdicts

__all__ = [
    "Grade",
    "Outcome",
    "Positions",
    "Reason",
    "Tally",
    "Verdicts",
    "audit",
    "convert",
    "count",
    "evaluate",
    "generate",
    "positions",
    "rate",
    "simulate",
    "sniff",
    "table",
    "verify",
]
__version__ = _native.VERSION

# Pickles name a class by its module, and must outlive the private layout.
for _class in (Grade, Outcome, Positions, Reason, Tally, Verdicts):
    _class.__module__ = __name__
